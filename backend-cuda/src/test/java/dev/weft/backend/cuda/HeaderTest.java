package dev.weft.backend.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The C compiler compares the bindings with {@code cuda.h}. */
class HeaderTest {
    private static final Path INCLUDE = Path.of(System.getProperty("weft.cuda.include", "/usr/local/cuda/include"));

    /** Later headers give these names a newer function. Drivers keep the old one. */
    private static final String OLD_NAMES =
            "#undef cuEventElapsedTime\nCUresult cuEventElapsedTime(float *, CUevent, CUevent);";

    private final List<String> source = new ArrayList<>(List.of("#include <stddef.h>", "#include <cuda.h>", OLD_NAMES));

    private void expect(String expression, long value) {
        source.add("_Static_assert(" + expression + " == " + value + ", \"\");");
    }

    @Test
    void functionsLayoutsAndConstantsAgree(@TempDir Path folder)
            throws IOException, InterruptedException, IllegalAccessException {
        assumeTrue(
                System.getProperty("weft.test.required", "").contains("cuda")
                        || (Files.exists(INCLUDE.resolve("cuda.h")) && Files.exists(Path.of("/usr/bin/cc"))),
                "There is no C compiler, or no cuda.h");
        for (Cu function : Cu.values()) {
            // A name that is a macro stands for an older function than the header describes.
            source.add("#ifdef " + function + "\n#error " + function + "\n#endif\nvoid *address_of_" + function
                    + " = (void *) " + function + ";");
        }
        for (Struct struct : Struct.values()) {
            expect("sizeof(" + struct + ")", struct.bytes);
            for (Struct.Member member : struct.members) {
                expect("offsetof(" + struct + ", " + member.name() + ")", member.offset());
                expect("sizeof((" + struct + " *) 0)->" + member.name(), member.bytes());
            }
        }
        for (Field constant : Constants.class.getDeclaredFields()) {
            expect(constant.getName(), constant.getInt(null));
        }
        Path file = Files.write(folder.resolve("check.c"), source);
        Process compiler = new ProcessBuilder("cc", "-fsyntax-only", "-isystem", INCLUDE.toString(), file.toString())
                .redirectErrorStream(true)
                .start();
        String complaints = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, compiler.waitFor(), complaints);
    }
}
