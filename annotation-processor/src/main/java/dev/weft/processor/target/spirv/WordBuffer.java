package dev.weft.processor.target.spirv;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A run of instructions. */
final class WordBuffer {
    private int[] words = new int[64];
    private int size;

    void add(Opcode opcode, int... operands) {
        append((operands.length + 1) << 16 | opcode.number);
        append(operands);
    }

    void add(WordBuffer other) {
        append(Arrays.copyOf(other.words, other.size));
    }

    void append(int... more) {
        if (size + more.length > words.length) {
            words = Arrays.copyOf(words, 2 * (size + more.length));
        }
        System.arraycopy(more, 0, words, size, more.length);
        size += more.length;
    }

    byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(size * Integer.BYTES).order(LITTLE_ENDIAN);
        bytes.asIntBuffer().put(words, 0, size);
        return bytes.array();
    }

    /** A string as operands: ended by a zero, and padded to a whole word. */
    static int[] text(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        int[] words = new int[bytes.length / Integer.BYTES + 1];
        ByteBuffer.wrap(Arrays.copyOf(bytes, words.length * Integer.BYTES))
                .order(LITTLE_ENDIAN)
                .asIntBuffer()
                .get(words);
        return words;
    }

    static int[] join(int first, int... rest) {
        return join(new int[] {first}, rest);
    }

    static int[] join(int[] first, int... rest) {
        int[] all = Arrays.copyOf(first, first.length + rest.length);
        System.arraycopy(rest, 0, all, first.length, rest.length);
        return all;
    }
}
