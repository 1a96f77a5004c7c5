package dev.weft.test.foreign;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import dev.weft.test.spirv.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's way to make SPIR-V from OpenCL C. */
class RecipeTest {
    /** LLVM's optimiser would give it a {@code freeze} and an integer of 33 bits, which the translator refuses. */
    private static final String SOURCE = """
            inline int triangle(int n) {
                int sum = 0;
                for (int i = 0; i < n; i++) sum += i;
                return sum;
            }

            kernel void place(global int *out, int width) {
                int i = get_global_id(0);
                out[i] = 100 * (i / width) + triangle(i % width);
            }
            """;

    @Test
    void theTestsUseTheManualsCommands() throws IOException {
        String manual = Files.readString(Path.of("../docs/foreign-code.md")).replaceAll("\\\\\\R *", "");
        assertTrue(manual.lines().anyMatch((Tool.CLANG.command() + " " + Sources.CLANG_ARGUMENTS)::equals));
        assertTrue(manual.lines().anyMatch((Tool.TRANSLATOR.command() + " " + Sources.TRANSLATOR_ARGUMENTS)::equals));
    }

    @DeviceTest
    void itBuildsWhatAnOptimiserWouldSpoil(Device device, @TempDir Path folder) throws IOException {
        IntArray out = IntArray.allocate(device, 8);
        Sources.loaded(device, folder, SOURCE).kernel("place").launch(Range.of(8), out, 5);
        assertArrayEquals(new int[] {0, 0, 1, 3, 6, 100, 100, 101}, out.toArray());
        Tool.VALIDATOR.run(folder, "kernels.spv");
    }
}
