package dev.weft.backend.levelzero.aot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class LabelTest {
    /** As version 0.1.0 writes it for the SPIR-V "abc". Such labels are in users' jars, so this never changes. */
    private static final String FORMAT_ONE = """
            weft-ahead-of-time 1
            ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
            any .aot1-any 1f
            16 .aot1-16 1f
            16 .aot2-16 2e
            """;

    private static final byte[] SPIRV = "abc".getBytes(UTF_8);

    /** Each file holds its own suffix. */
    private static List<String> load(String label, byte[] spirv, OptionalInt size) {
        return BinaryLabel.read(label).load(spirv, size, suffix -> Optional.of(suffix.getBytes(UTF_8))).stream()
                .map(binary -> new String(binary, UTF_8))
                .toList();
    }

    @Test
    void onlyBinariesOfTheNegotiatedSizeAreOffered() {
        assertEquals(List.of(".aot1-16", ".aot2-16"), load(FORMAT_ONE, SPIRV, OptionalInt.of(16)));
        assertEquals(List.of(".aot1-any"), load(FORMAT_ONE.replace("\n", "\r\n"), SPIRV, OptionalInt.empty()));
        assertEquals(List.of(), load(FORMAT_ONE, SPIRV, OptionalInt.of(32)));
    }

    private static void assertRefused(String reason, Executable action) {
        String message = assertThrows(IllegalArgumentException.class, action).getMessage();
        assertTrue(message.contains(reason), message);
    }

    @Test
    void whatCannotBeTrustedIsRefused() {
        OptionalInt size = OptionalInt.of(16);
        assertRefused("has changed", () -> load(FORMAT_ONE, "abd".getBytes(UTF_8), size));
        assertRefused("newer Weft", () -> load(FORMAT_ONE.replace("time 1", "time 2"), SPIRV, size));
        assertRefused("damaged", () -> load("", SPIRV, size));
        assertRefused("the line '16 /../x 1f'", () -> load(FORMAT_ONE.replace(".aot1-16", "/../x"), SPIRV, size));
        assertRefused(
                ".aot1-16 is missing", () -> BinaryLabel.read(FORMAT_ONE).load(SPIRV, size, _ -> Optional.empty()));
    }
}
