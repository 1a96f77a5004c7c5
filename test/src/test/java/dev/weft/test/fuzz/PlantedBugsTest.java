package dev.weft.test.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.Fp64;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Damages the emitted OpenCL C as a faulty emitter would, and expects a random kernel of the usual run to notice. */
class PlantedBugsTest {
    private static final Pattern MASKED_SHIFT = Pattern.compile("(<<|>>) \\(((?:[^()]|\\([^()]*\\))*) & (31|63)\\)");
    private static final Pattern SAVED_OPERAND = Pattern.compile("\\w+ (saved\\w*) = ([a-zA-Z]\\w*);");

    /** OpenCL C masks counts itself, so this spells out what a GPU's own shift does: all the bits fall off. */
    @DeviceTest
    void aMissingShiftMask(Device device) {
        assertCaught(
                device,
                source -> MASKED_SHIFT.matcher(source).replaceAll("$1 min((uint) ($2), $3u) $1 ((uint) ($2) > $3)"));
    }

    /** NVIDIA's plain conversion saturates anyway, so this spells out what x86's does. */
    @DeviceTest
    void noSaturation(Device device) {
        assertCaught(
                device,
                source -> source.replace("convert_int_sat(a)", "(fabs(a) < 0x1p31f ? convert_int(a) : INT_MIN)")
                        .replace("convert_long_sat(a)", "(fabs(a) < 0x1p63f ? convert_long(a) : LONG_MIN)"));
    }

    @DeviceTest
    void aFusedMultiplyAdd(Device device) {
        assertCaught(device, source -> source.replace("FP_CONTRACT OFF", "FP_CONTRACT ON"));
    }

    @DeviceTest
    void swappedEvaluationOrder(Device device) {
        assertCaught(device, PlantedBugsTest::readLeftOperandsLast);
    }

    /** Only a thread of several items works out which is its first. */
    @DeviceTest
    void theGuiltyPassIsNamed(Device device) {
        assumeTrue(
                device.info().id().startsWith("opencl:") && device.info().fp64() != Fp64.NONE,
                "it needs OpenCL C with double");
        Judge judge = new Judge(
                List.of(device.info().id()), source -> source.replace("int first = ", "return; int first = "));
        Failure failure = LongStream.range(0, 60)
                .mapToObj(seed -> judge.failuresOf(List.of(Family.ELEMENTWISE.kernel(seed))))
                .flatMap(List::stream)
                .findFirst()
                .orElseThrow();
        assertTrue(judge.blamed(failure).detail().endsWith("The first guilty pass is jam-items."));
    }

    /** A variable is saved when a later operand may change it. This reads the variable, not the copy. */
    private static String readLeftOperandsLast(String source) {
        Matcher saved = SAVED_OPERAND.matcher(source);
        if (!saved.find()) {
            return source;
        }
        int endOfFunction = source.indexOf("\n}", saved.end());
        String rest =
                source.substring(saved.end(), endOfFunction).replaceAll("\\b" + saved.group(1) + "\\b", saved.group(2));
        return source.substring(0, saved.start()) + readLeftOperandsLast(rest + source.substring(endOfFunction));
    }

    private static void assertCaught(Device device, UnaryOperator<String> bug) {
        List<String> ids = List.of(device.info().id());
        assumeTrue(
                ids.getFirst().startsWith("opencl:") && device.info().fp64() != Fp64.NONE,
                "it needs OpenCL C with double");
        Failure caught = LongStream.range(0, RandomKernelsTest.KERNELS_ON_A_DRIVER)
                .mapToObj(RandomKernel::of)
                .filter(kernel -> !kernel.source().contains("GroupItem")) // Those are slow to build.
                .map(kernel -> new Judge(ids, bug).failuresOf(List.of(kernel)))
                .flatMap(List::stream)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No kernel noticed"));
        assertEquals(Failure.WRONG_RESULT, caught.kind(), caught::report);
        assertEquals(
                List.of(), new Judge(ids).failuresOf(List.of(caught.kernel())), "the kernel fails without the bug");
    }
}
