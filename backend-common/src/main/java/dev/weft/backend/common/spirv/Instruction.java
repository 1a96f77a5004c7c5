package dev.weft.backend.common.spirv;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/** One instruction. Its operands are numbered from 0, and include its result's type and id. */
final class Instruction {
    private final int opcode;
    private final int[] operands;

    Instruction(int opcode, int... operands) {
        this.opcode = opcode;
        this.operands = operands;
    }

    int opcode() {
        return opcode;
    }

    boolean is(int wanted) {
        return opcode == wanted;
    }

    /** Whether it has this opcode, and this value as one of its operands. */
    boolean is(int wanted, int index, int value) {
        return opcode == wanted && operand(index) == value;
    }

    int operandCount() {
        return operands.length;
    }

    int operand(int index) {
        if (index >= operands.length) {
            throw new IllegalArgumentException("it is damaged: an instruction with opcode " + opcode + " is too short");
        }
        return operands[index];
    }

    int[] operandsFrom(int index) {
        return Arrays.copyOfRange(operands, index, operands.length);
    }

    /** The string that starts at an operand. */
    String text(int index) {
        ByteBuffer bytes = ByteBuffer.allocate(operands.length * Integer.BYTES).order(LITTLE_ENDIAN);
        bytes.asIntBuffer().put(operands);
        int start = Math.min(index * Integer.BYTES, bytes.limit());
        int end = start;
        while (end < bytes.limit() && bytes.get(end) != 0) {
            end++;
        }
        return new String(bytes.array(), start, end - start, UTF_8);
    }

    void writeTo(IntBuffer words) {
        words.put((operands.length + 1) << 16 | opcode).put(operands);
    }
}
