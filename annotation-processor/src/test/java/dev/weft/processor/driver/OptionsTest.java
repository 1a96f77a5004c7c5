package dev.weft.processor.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassManager;
import dev.weft.processor.target.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    @Test
    void listsAreReadAsPeopleWriteThem() {
        Options options = Options.of(Map.of(
                Options.DISABLE, " Schedule; jam-items\r\n", Options.DUMP, "TIDY", Options.TARGETS, "SPIRV, OpenCL C"));
        assertEquals(new PassManager.Options(false, Set.of("schedule", "jam-items"), Set.of("tidy")), options.passes());
        assertEquals(
                List.of("opencl-c", "spir-v"),
                options.targets().stream().map(Target::id).toList());
    }

    @Test
    void withNoValueEverythingIsDumpedAndVerified() {
        PassManager.Options passes =
                Options.of(Map.of(Options.DUMP, "", Options.VERIFY, "")).passes();
        assertTrue(passes.verifies());
        assertEquals(KernelCompiler.allPasses().map(Pass::name).collect(Collectors.toSet()), passes.dumped());
        assertTrue(Options.of(Map.of(Options.STATS, "")).passes().listsChanges());
        assertFalse(Options.of(Map.of(Options.VERIFY, "False")).passes().verifies());
    }

    @ParameterizedTest
    @ValueSource(strings = {"contain-faults", "vectorise"})
    void onlyAnOptionalPassCanBeSwitchedOff(String name) {
        String message = assertThrows(IllegalArgumentException.class, () -> Options.of(Map.of(Options.DISABLE, name)))
                .getMessage();
        assertTrue(
                message.startsWith("-Aweft.disable has \"" + name + "\", which is not an optional pass; list some of "),
                message);
    }
}
