package dev.weft.processor.ir;

import java.util.EnumSet;
import java.util.Optional;

/**
 * A pure operation, with Java's meaning until the {@code JavaSemantics} pass has left only those cases on which every
 * device agrees.
 */
public enum Op {
    ADD(2, "+"),
    SUBTRACT(2, "-"),
    MULTIPLY(2, "*"),
    /** Integer addition that is known not to wrap, which lets drivers fold it into addresses. */
    ADD_EXACT(2, "+"),
    SUBTRACT_EXACT(2, "-"),
    MULTIPLY_EXACT(2, "*"),
    DIVIDE(2, "/"),
    REMAINDER(2, "%"),
    NEGATE(1, "-"),
    AND(2, "&"),
    OR(2, "|"),
    XOR(2, "^"),
    NOT(1, "~"),
    SHIFT_LEFT(2, "<<"),
    SHIFT_RIGHT(2, ">>"),
    SHIFT_RIGHT_UNSIGNED(2, ">>>"),

    EQUAL(2, "=="),
    NOT_EQUAL(2, "!="),
    LESS(2, "<"),
    LESS_OR_EQUAL(2, "<="),
    GREATER(2, ">"),
    GREATER_OR_EQUAL(2, ">="),
    /** {@code 0 <= index && index < length}, for a length that is not negative. */
    IN_BOUNDS(2, "inBounds"),

    CONVERT(1, "convert"),
    BITCAST(1, "bitcast"),
    TO_BYTE(1, "byte"),
    TO_SHORT(1, "short"),
    TO_CHAR(1, "char"),
    BIT_COUNT(1, "bitCount"),
    LEADING_ZEROS(1, "numberOfLeadingZeros"),

    ABS(1, "abs"),
    MIN(2, "min"),
    MAX(2, "max"),
    MULTIPLY_HIGH(2, "multiplyHigh"),
    FMA(3, "fma"),
    SQRT(1, "sqrt"),
    FLOOR(1, "floor"),
    CEIL(1, "ceil"),
    RINT(1, "rint"),

    SIN(1, "sin"),
    COS(1, "cos"),
    TAN(1, "tan"),
    ASIN(1, "asin"),
    ACOS(1, "acos"),
    ATAN(1, "atan"),
    ATAN2(2, "atan2"),
    SINH(1, "sinh"),
    COSH(1, "cosh"),
    TANH(1, "tanh"),
    EXP(1, "exp"),
    EXP2(1, "exp2"),
    EXPM1(1, "expm1"),
    LOG(1, "log"),
    LOG2(1, "log2"),
    LOG10(1, "log10"),
    LOG1P(1, "log1p"),
    POW(2, "pow"),
    RSQRT(1, "rsqrt"),
    CBRT(1, "cbrt"),
    HYPOT(2, "hypot"),
    ERF(1, "erf"),
    ERFC(1, "erfc"),
    GAMMA(1, "gamma"),

    /** Correctly rounded unless an operand is extreme, which {@code QuickArithmetic} tests for. */
    QUICK_DIVIDE(2, "quickDivide"),
    QUICK_SQRT(1, "quickSqrt"),
    /** Whether a condition holds for this item, and for any others that the device happens to run in step with it. */
    ALL_IN_STEP(1, "allInStep");

    private final int arity;
    private final String symbol;

    Op(int arity, String symbol) {
        this.arity = arity;
        this.symbol = symbol;
    }

    /** The operation that a method of {@code Math} or {@code FloatMath} with this name is. */
    public static Optional<Op> mathMethod(String name) {
        return EnumSet.range(ABS, GAMMA).stream()
                .filter(op -> op.symbol.equals(name))
                .findFirst();
    }

    public int arity() {
        return arity;
    }

    /** Java's operator, or the name of its method. */
    public String symbol() {
        return symbol;
    }

    /** The same operation, without the promise that it does not wrap. */
    public Op wrapping() {
        return switch (this) {
            case ADD_EXACT -> ADD;
            case SUBTRACT_EXACT -> SUBTRACT;
            case MULTIPLY_EXACT -> MULTIPLY;
            default -> this;
        };
    }

    public boolean isInfix() {
        return arity == 2 && !Character.isLetter(symbol.charAt(0));
    }

    public boolean isShift() {
        return this == SHIFT_LEFT || this == SHIFT_RIGHT || this == SHIFT_RIGHT_UNSIGNED;
    }

    public boolean isComparison() {
        return compareTo(EQUAL) >= 0 && compareTo(IN_BOUNDS) <= 0;
    }

    /** Whether results are only within a bound of the true value, and so differ between devices. */
    public boolean isApproximate() {
        return compareTo(SIN) >= 0;
    }
}
