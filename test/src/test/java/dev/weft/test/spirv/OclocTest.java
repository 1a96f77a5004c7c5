package dev.weft.test.spirv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Intel's offline compiler makes a GPU's binary of every module. */
class OclocTest {
    private static final Map<String, String> FP64_EMULATION =
            Map.of("NEOReadDebugKeys", "1", "OverrideDefaultFP64Settings", "1", "IGC_EnableDPEmulation", "1");

    /** For an Arc, where it is slowest, {@code SimulatedA750Test} has the same compiler build all but the shortcuts. */
    private static final boolean ALL = Boolean.getBoolean("weft.test.oclocAll");

    /** One process for all, since starting the compiler costs as much as most kernels. */
    @ParameterizedTest
    @ValueSource(strings = {"pvc", "acm-g10"})
    void everyModuleCompiles(String gpu, @TempDir Path folder) throws Exception {
        List<String> modules = Modules.FOR_INTEL.writeTo(folder).stream()
                .filter(name -> ALL || gpu.equals("pvc") || name.matches(".*_(shortcut|tuned)\\.spv"))
                .toList();
        assertFalse(modules.isEmpty());
        Files.write(
                folder.resolve("builds.txt"),
                modules.stream()
                        .map(name -> "-file " + name + " -spirv_input -device " + gpu + " -output " + name
                                + " -options -cl-fp32-correctly-rounded-divide-sqrt")
                        .toList());
        String log = Tool.OCLOC.run(folder, gpu.equals("pvc") ? Map.of() : FP64_EMULATION, "multi", "builds.txt");
        try (Stream<Path> files = Files.walk(folder)) {
            assertEquals(
                    modules.size(),
                    files.filter(file -> file.toString().endsWith(".bin")).count(),
                    log);
        }
    }
}
