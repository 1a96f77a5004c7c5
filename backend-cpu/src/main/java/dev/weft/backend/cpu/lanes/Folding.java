package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.TypeKind;
import java.util.List;
import java.util.stream.Stream;

/** What can be told of an operation on integers or booleans from what is known of its operands. */
final class Folding {
    private Folding() {}

    static boolean commutes(Operator operator) {
        return switch (operator) {
            case ADD, MUL, AND, OR, XOR, EQ -> true;
            default -> false;
        };
    }

    /** On operands of this type. The caller cuts the result to its own. */
    static long evaluate(Operator operator, TypeKind type, long a, long b) {
        int bits = Kinds.bits(type);
        long count = b & (bits - 1);
        long unsigned = type == TypeKind.INT ? Integer.toUnsignedLong((int) a) : a;
        return switch (operator) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> b == 0 ? 0 : a / b;
            case REM -> b == 0 ? 0 : a % b;
            case NEG -> -a;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case NOT -> type == TypeKind.BOOLEAN ? a ^ 1 : ~a;
            case SHL -> a << count;
            case SHR -> a >> count;
            case USHR -> unsigned >>> count;
            case EQ -> a == b ? 1 : 0;
            case LT -> a < b ? 1 : 0;
            case LE -> a <= b ? 1 : 0;
            case BELOW -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
            case POPCOUNT -> Long.bitCount(unsigned);
            case CLZ -> Long.numberOfLeadingZeros(unsigned) - (Long.SIZE - bits);
            case MULHIGH -> Math.multiplyHigh(a, b);
            case ABS -> a < 0 ? -a : a;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new IllegalArgumentException(operator + " is not for integers");
        };
    }

    /** See {@link Node#isCompact}. Such are a coordinate that is clamped, wrapped or scaled down. */
    static boolean isCompact(Node node) {
        if (!(node.op instanceof Operator operator) || !Kinds.isInteger(node.type)) {
            return node.stride() == 1;
        }
        Node a = node.operand(0);
        Node b = node.operands.getLast();
        return switch (operator) {
            case ADD, MIN, MAX -> (a.isCompact && !b.varies()) || (b.isCompact && !a.varies());
            case SUB, SHR, USHR, DIV -> a.isCompact && !b.varies();
            case AND, REM -> a.isCompact && seldomWraps(b);
            case SELECT ->
                Stream.of(node.operand(1), b).allMatch(arm -> arm.isCompact || !arm.varies())
                        && (node.operand(1).varies() || b.varies());
            case CONVERT -> a.isCompact;
            default -> false;
        };
    }

    /** Of a modulus or a mask. */
    static boolean seldomWraps(Node period) {
        return !period.varies() && (!period.isConstant() || period.bits() >= 4 * Tiering.MOST_LANES - 1);
    }

    /** See {@link Node#zeros}. */
    static int zeros(Op op, TypeKind type, List<Node> operands) {
        if (!(op instanceof Operator operator) || !Kinds.isInteger(type)) {
            return 0;
        }
        Node a = operands.getFirst();
        Node b = operands.getLast();
        return switch (operator) {
            case ADD, SUB, OR, XOR, MIN, MAX, REM -> Math.min(a.zeros, b.zeros);
            case MUL -> a.zeros + b.zeros;
            case AND -> Math.max(a.zeros, b.zeros);
            case SHL -> a.zeros + (b.isConstant() ? (int) b.bits() & (Kinds.bits(type) - 1) : 0);
            case SELECT -> Math.min(operands.get(1).zeros, b.zeros);
            case CONVERT -> Kinds.isInteger(a.type) ? a.zeros : 0;
            default -> 0;
        };
    }
}
