package dev.weft.examples.llama;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenizerTest {
    /** Earlier pieces have higher scores. */
    static final List<String> PIECES =
            List.of("<unk>", "<s>", "</s>", "<0xC3>", "<0xA9>", "bc", "ab", " ab", " ", "a", "b", "c", "ü");

    @TempDir
    Path folder;

    static Path write(Path folder) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(1000).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(6);
        for (String piece : PIECES) {
            byte[] utf8 = piece.getBytes(StandardCharsets.UTF_8);
            bytes.putFloat((float) -PIECES.indexOf(piece)).putInt(utf8.length).put(utf8);
        }
        return Files.write(folder.resolve("tokenizer.bin"), Arrays.copyOf(bytes.array(), bytes.position()));
    }

    private List<String> pieces(String text) throws IOException {
        return IntStream.of(Tokenizer.read(write(folder), PIECES.size()).encode(text))
                .mapToObj(PIECES::get)
                .toList();
    }

    @Test
    void thePairWithTheHighestScoreMergesFirst() throws IOException {
        assertEquals(List.of("<s>"), pieces(""));
        assertEquals(List.of("<s>", " ab", " ", "a", "bc"), pieces("ab abc"));
    }

    @Test
    void aCharacterWithNoPieceIsSpeltInBytes() throws IOException {
        assertEquals(List.of("<s>", " ", "ü", "<0xC3>", "<0xA9>", "<unk>"), pieces("üéz"));
    }

    @Test
    void decodingGivesTheTextBack() throws IOException {
        Tokenizer tokenizer = Tokenizer.read(write(folder), PIECES.size());
        int[] tokens = tokenizer.encode("ab é abcü");
        var text = new ByteArrayOutputStream();
        for (int i = 1; i < tokens.length; i++) {
            text.writeBytes(tokenizer.decode(tokens[i - 1], tokens[i]));
        }
        assertEquals("ab é abcü", text.toString(StandardCharsets.UTF_8));
    }

    @Test
    void damageIsNamed() throws IOException {
        Path file = write(folder);
        assertRefused("it ends after 13", file, 14);
        assertRefused("10 bytes follow them", file, 12);
        assertRefused("the first three are reserved", file, 2);
        byte[] bytes = Files.readAllBytes(file);
        bytes[8] = 7;
        assertRefused("token 0 cannot have 7 bytes", Files.write(file, bytes), 13);
    }

    private static void assertRefused(String reason, Path file, int vocabulary) {
        String message = assertThrows(IOException.class, () -> Tokenizer.read(file, vocabulary))
                .getMessage();
        assertTrue(message.startsWith(file.toString()) && message.contains(reason), message);
    }
}
