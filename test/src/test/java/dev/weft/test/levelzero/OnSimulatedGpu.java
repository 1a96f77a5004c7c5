package dev.weft.test.levelzero;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Intel's compiler builds every conformance kernel, and its driver and the validation layer accept each launch. */
@Tag(Profile.TAG)
abstract class OnSimulatedGpu {
    /** The suite has kernels for sizes that an Intel GPU does not give them, to test the refusal. */
    private static final String OUTCOME = "Submitted \\S+|SubGroupsTest.* demands sub-groups of (4|64), but .*"
            + "|AssumedWidthTest.of(64|8ByChance) assumes sub-groups of .*";

    private static final int PARTS = 4;

    private final SimulatedGpu gpu;
    private final boolean takesShortcuts;

    /** Building both forms of each kernel for both GPUs would take two thirds longer, so each GPU gets one. */
    OnSimulatedGpu(SimulatedGpu gpu, boolean takesShortcuts) {
        this.gpu = gpu;
        this.takesShortcuts = takesShortcuts;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, PARTS - 1})
    void everyConformanceKernelIsBuiltAndSubmitted(int part) throws Exception {
        String output = gpu.run(
                EveryKernel.class,
                Map.of(
                        "WEFT_DEVICE",
                        "levelzero:0",
                        "WEFT_NO_SHORTCUTS",
                        String.valueOf(!takesShortcuts),
                        EveryKernel.PART,
                        part + "/" + PARTS));
        assertTrue(output.contains("Submitted") && output.lines().allMatch(line -> line.matches(OUTCOME)), output);
        assertEquals(EveryKernel.launchers(part, PARTS).size(), output.lines().count());
    }
}
