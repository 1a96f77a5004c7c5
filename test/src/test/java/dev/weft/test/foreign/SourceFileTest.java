package dev.weft.test.foreign;

import static dev.weft.test.foreign.Sources.isRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.ForeignModule;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** OpenCL C that is in files, wherever people keep them. */
class SourceFileTest {
    private static int result(Device device, ForeignModule module) {
        IntArray out = IntArray.allocate(device, 1);
        module.kernel("k").launch(Range.of(1), out);
        return out.get(0);
    }

    @DeviceTest
    void aFileFindsItsHeadersAndSeesTheirEdits(Device device, @TempDir Path folder) throws IOException {
        Sources.assumeOpenClC(device);
        Path home = Files.createDirectory(folder.resolve("Ann's  kernels (2) -DN=$1"));
        Path ones = Files.writeString(home.resolve("ones.h"), "// café\r\n#define ONES 1\r\n", ISO_8859_1);
        Files.writeString(
                Files.createDirectory(home.resolve("more")).resolve("tens.h"), "#include <ones.h>\n#define TENS 20");
        Path file = Files.writeString(home.resolve("my kernel.cl"), """
                \uFEFF#include "more/tens.h"
                kernel void k(global int *x) { *x = HUNDREDS + TENS + ONES; }""");

        assertEquals(321, result(device, ForeignModule.compileOpenClC(device, file, "-DHUNDREDS=300")));
        Files.writeString(ones, "#define ONES 4\n");
        assertEquals(324, result(device, ForeignModule.compileOpenClC(device, file, "-DHUNDREDS=300")));
        Path relative = Path.of("").toAbsolutePath().relativize(file);
        isRefused(DeviceException.class, "my kernel.cl:2:", () -> ForeignModule.compileOpenClC(device, relative));
    }

    @DeviceTest
    void optionsMayBeTypedAsInAShell(Device device, @TempDir Path folder) throws IOException {
        StringBuilder source = new StringBuilder();
        for (int n = 1; n <= 4; n++) {
            Path home = Files.createDirectory(folder.resolve("my headers " + n));
            Files.writeString(home.resolve(n + ".h"), "#define N" + n + " " + n + "\n");
            source.append("#include \"").append(n).append(".h\"\n");
        }
        source.append("kernel void k(global int *x) { *x = N1 + N2 + N3 + N4 + SUM + PRODUCT + REST + LETTER; }");
        String options =
                "\t-I \"@ 1\" \t-I\"@ 2\"\r\n\"-I@ 3\"  -I '@ 4' -DSUM=\"100 + 200\" -D \"PRODUCT=40 * 50\" -DREST='7 - 2' -D LETTER='A' "
                        .replace("@", folder.resolve("my headers").toString());
        assertEquals(10 + 300 + 2000 + 5 + 'A', result(device, Sources.compiled(device, source.toString(), options)));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aFileThatNoDriverCouldReadIsRefused(@TempDir Path folder) throws IOException {
        Path quoted = Files.writeString(folder.resolve("a\"b.cl"), "kernel void k(int n) {}");
        try (Device device = Device.open("cpu")) {
            assertThrows(NoSuchFileException.class, () -> ForeignModule.compileOpenClC(device, folder.resolve("x.cl")));
            assertThrows(IOException.class, () -> ForeignModule.compileOpenClC(device, folder));
            isRefused(
                    IllegalArgumentException.class,
                    "no quotation mark",
                    () -> ForeignModule.compileOpenClC(device, quoted));
        }
    }
}
