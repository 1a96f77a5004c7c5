package dev.weft.test.cuda;

import static dev.weft.test.cuda.CudaTools.PTXAS;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** NVIDIA's own assembler takes the PTX of every kernel in the conformance suite. */
@Tag("cuda")
class AssemblerTest {
    private static final Pattern ARCHITECTURE = Pattern.compile("'sm_(\\d+)'");
    private static final int AT_LEAST = 100;

    @TempDir
    Path folder;

    static Path stored() {
        return assertDoesNotThrow(() -> Path.of(AssemblerTest.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()))
                .resolve("META-INF/weft");
    }

    private int newestArchitecture() {
        return ARCHITECTURE
                .matcher(PTXAS.run(folder, "--help"))
                .results()
                .mapToInt(match -> Integer.parseInt(match.group(1)))
                .max()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"75", "90", "newest"})
    void assemblesEveryKernelWithoutAWarning(String capability) throws IOException {
        String architecture = "sm_" + (capability.equals("newest") ? "" + newestArchitecture() : capability);
        List<Path> modules;
        try (Stream<Path> files = Files.walk(stored())) {
            modules = files.filter(file -> file.toString().matches(".*dev\\.weft\\.test\\.conformance\\..*\\.ptx"))
                    .toList();
        }
        assertTrue(modules.size() >= AT_LEAST, modules::toString);
        for (Path module : modules) {
            // As the back end has the driver build it: for the linker, with lines.
            assertEquals(
                    "",
                    PTXAS.run(folder, "-arch=" + architecture, "-c", "-lineinfo", "-o", "kernel.o", module.toString()),
                    module::toString);
        }
    }

    @Kernel
    static void accumulate(WorkItem it, FloatArray x, FloatArray y) {
        float[][] sums = new float[4][4];
        for (int k = 0; k < x.length(); k++) {
            for (int row = 0; row < 4; row++) {
                for (int column = 0; column < 4; column++) {
                    sums[row][column] += x.get(k) * (row - column);
                }
            }
        }
        y.set((int) it.index() / 10, FloatMath.exp(sums[1][2] - sums[3][0]));
    }

    @Test
    void whatTheAssemblerWouldLeaveSlowIsGoneBeforehand() throws IOException {
        String ptx = Files.readString(stored().resolve(getClass().getName()).resolve("accumulate_0.ptx"));
        assertEquals(
                List.of(),
                Stream.of(".local", "call ", "div.s32").filter(ptx::contains).toList(),
                ptx);
    }

    @Test
    void instructionsCarryTheirJavaLines() throws IOException {
        String ptx = Files.readString(stored().resolve(getClass().getName()).resolve("accumulate_0.ptx"));
        assertTrue(ptx.contains(".file 1 \"AssemblerTest.java\""), ptx);
        assertEquals(4, lineOf(ptx, "st.global.f32") - lineOf(ptx, "ld.global.f32"), ptx);
    }

    private static int lineOf(String ptx, String instruction) {
        String location = ptx.substring(ptx.lastIndexOf(".loc ", ptx.indexOf(instruction)));
        return Integer.parseInt(location.split(" ", 4)[2]);
    }
}
