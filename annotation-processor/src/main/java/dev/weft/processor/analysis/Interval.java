package dev.weft.processor.analysis;

import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import java.util.Optional;
import java.util.function.LongBinaryOperator;

/** The values that an integer or boolean expression can have, both ends included. */
public record Interval(long low, long high) {
    public static Interval all(Type type) {
        return switch (type.primitive()) {
            case BOOLEAN -> new Interval(0, 1);
            case INT -> new Interval(Integer.MIN_VALUE, Integer.MAX_VALUE);
            default -> new Interval(Long.MIN_VALUE, Long.MAX_VALUE);
        };
    }

    public static Interval of(long value) {
        return new Interval(value, value);
    }

    public boolean isPoint() {
        return low == high;
    }

    public boolean contains(Interval other) {
        return low <= other.low && other.high <= high;
    }

    public Interval union(Interval other) {
        return new Interval(Math.min(low, other.low), Math.max(high, other.high));
    }

    /** If the two have nothing in common the code is dead, and either answer will do. */
    public Interval intersect(Interval other) {
        return low > other.high || other.low > high
                ? this
                : new Interval(Math.max(low, other.low), Math.min(high, other.high));
    }

    /** The range of an addition, subtraction or multiplication, if it cannot wrap. */
    public static Optional<Interval> exact(Op op, Type type, Interval a, Interval b) {
        LongBinaryOperator operation = switch (op) {
            case ADD, ADD_EXACT -> Math::addExact;
            case SUBTRACT, SUBTRACT_EXACT -> Math::subtractExact;
            default -> Math::multiplyExact;
        };
        try {
            return Optional.of(corners(operation, a, b)).filter(all(type)::contains);
        } catch (ArithmeticException _) {
            return Optional.empty();
        }
    }

    /** The range of an operation on integers, or of a comparison of them. A unary one ignores {@code b}. */
    public static Interval of(Op op, Type type, Interval a, Interval b) {
        Interval all = all(type);
        boolean natural = a.low >= 0;
        long count = b.low == b.high ? b.low & (type.bits() - 1) : -1;
        return switch (op) {
            case ADD, ADD_EXACT, SUBTRACT, SUBTRACT_EXACT, MULTIPLY, MULTIPLY_EXACT ->
                exact(op, type, a, b).orElse(all);
            case DIVIDE -> b.low > 0 ? corners((x, y) -> x / y, a, b) : all;
            case REMAINDER ->
                b.low > 0
                        ? new Interval(natural ? 0 : 1 - b.high, natural ? Math.min(a.high, b.high - 1) : b.high - 1)
                        : all;
            case AND ->
                natural || b.low >= 0
                        ? new Interval(0, Math.min(natural ? a.high : b.high, b.low >= 0 ? b.high : a.high))
                        : all;
            case OR, XOR ->
                natural && b.low >= 0 ? new Interval(0, Math.max(0, Long.highestOneBit(a.high | b.high) * 2 - 1)) : all;
            case SHIFT_LEFT ->
                count >= 0 && count < 63
                        ? exact(Op.MULTIPLY, type, a, of(1L << count)).orElse(all)
                        : all;
            case SHIFT_RIGHT -> count >= 0 ? new Interval(a.low >> count, a.high >> count) : a.union(of(0));
            case SHIFT_RIGHT_UNSIGNED ->
                natural ? of(Op.SHIFT_RIGHT, type, a, b) : count > 0 ? new Interval(0, all.high >> (count - 1)) : all;
            case MIN -> corners(Math::min, a, b);
            case MAX -> corners(Math::max, a, b);
            case CONVERT -> within(all, a);
            case TO_BYTE -> within(of(Primitive.BYTE), a);
            case TO_SHORT -> within(of(Primitive.SHORT), a);
            case TO_CHAR -> within(of(Primitive.CHAR), a);
            case BIT_COUNT, LEADING_ZEROS -> new Interval(0, Long.SIZE);
            case LESS -> truth(a.high < b.low, a.low >= b.high);
            case LESS_OR_EQUAL -> truth(a.high <= b.low, a.low > b.high);
            case GREATER -> of(Op.LESS, type, b, a);
            case GREATER_OR_EQUAL -> of(Op.LESS_OR_EQUAL, type, b, a);
            case EQUAL -> truth(a.low == a.high && a.equals(b), a.high < b.low || b.high < a.low);
            case NOT_EQUAL -> truth(a.high < b.low || b.high < a.low, a.low == a.high && a.equals(b));
            case IN_BOUNDS -> truth(natural && a.high < b.low, false);
            default -> all;
        };
    }

    /** What an array of this type can hold. */
    public static Interval of(Primitive element) {
        return switch (element) {
            case BYTE -> new Interval(Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SHORT -> new Interval(Short.MIN_VALUE, Short.MAX_VALUE);
            case CHAR -> new Interval(0, Character.MAX_VALUE);
            default -> all(Type.of(element));
        };
    }

    private static Interval within(Interval limits, Interval value) {
        return limits.contains(value) ? value : limits;
    }

    private static Interval truth(boolean always, boolean never) {
        return new Interval(always ? 1 : 0, never ? 0 : 1);
    }

    private static Interval corners(LongBinaryOperator operation, Interval a, Interval b) {
        return of(operation.applyAsLong(a.low, b.low))
                .union(of(operation.applyAsLong(a.low, b.high)))
                .union(of(operation.applyAsLong(a.high, b.low)))
                .union(of(operation.applyAsLong(a.high, b.high)));
    }
}
