package dev.weft.examples.llama;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
    /** For a width of 16, a hidden width of 3, two layers, two heads that share their keys, five tokens and a context of 4. */
    private static final int FLOATS = 80 + 2 * (16 + 256 + 128 + 128 + 256 + 16 + 3 * 48) + 16 + 32;

    @TempDir
    Path folder;

    /** Each float is its own index. */
    private Path write(int floats, int... header) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(4 * (header.length + floats)).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.of(header).forEach(bytes::putInt);
        IntStream.range(0, floats).forEach(bytes::putFloat);
        return Files.write(Files.createTempFile(folder, "model", ".bin"), bytes.array());
    }

    @Test
    void eachKindOfTensorIsStoredForAllLayersBeforeTheNext() throws IOException {
        Checkpoint checkpoint = Checkpoint.read(write(FLOATS + 80, 16, 3, 2, 2, 1, -5, 4));
        assertEquals(new Shape(16, 3, 2, 2, 1, 5, 4, false), checkpoint.shape());
        assertEquals(
                List.of(0, 80, 112, 624, 880, 1136, 1648, 1680, 1776, 1872, 1968, 1984, 2016),
                Stream.of(Tensor.values())
                        .map(tensor -> (int) checkpoint.row(tensor, 0, 0)[0])
                        .toList());
        assertArrayEquals(new float[] {1830, 1831, 1832}, checkpoint.row(Tensor.DOWN, 1, 2));
    }

    @Test
    void aPositiveVocabularyTiesTheClassifierToTheEmbedding() throws IOException {
        Checkpoint checkpoint = Checkpoint.read(write(FLOATS, 16, 3, 2, 2, 1, 5, 4));
        assertEquals(32, checkpoint.row(Tensor.CLASSIFIER, 0, 2)[0]);
    }

    @Test
    void damageIsNamed() throws IOException {
        assertRefused("ends within the header, after 0 bytes", write(0));
        assertRefused("it has 8088 bytes", write(FLOATS - 1, 16, 3, 2, 2, 1, 5, 4));
        assertRefused("needs 8092", write(FLOATS + 1, 16, 3, 2, 2, 1, 5, 4));
        assertRefused("the number of layers is -2", write(FLOATS, 16, 3, -2, 2, 1, 5, 4));
        assertRefused("the vocabulary is -2147483648", write(FLOATS, 16, 3, 2, 2, 1, Integer.MIN_VALUE, 4));
        assertRefused("2 heads cannot share 3 key heads", write(FLOATS, 16, 3, 2, 2, 3, 5, 4));
        assertRefused("each of 4 heads a multiple of 8", write(FLOATS, 16, 3, 2, 4, 1, 5, 4));
        assertRefused("no file could hold its shape", write(0, 1 << 24, 3, 1 << 24, 1 << 20, 1, 5, 4));
        assertRefused("version 2 of the format", write(FLOATS, 0x616B3432, 2));
    }

    private static void assertRefused(String reason, Path file) {
        String message =
                assertThrows(IOException.class, () -> Checkpoint.read(file)).getMessage();
        assertTrue(message.startsWith(file.toString()) && message.contains(reason), message);
    }
}
