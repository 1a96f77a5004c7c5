package dev.weft.processor.ir;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A pure operation, with Java's meaning until the {@code JavaSemantics} pass has left only those cases on which every
 * device agrees.
 */
public enum Op {
    ADD(2, "+"),
    SUBTRACT(2, "-"),
    MULTIPLY(2, "*"),
    /** Integer addition that is known not to wrap, which lets drivers fold it into addresses. */
    ADD_EXACT(2, "+", Trait.NO_WRAP),
    SUBTRACT_EXACT(2, "-", Trait.NO_WRAP),
    MULTIPLY_EXACT(2, "*", Trait.NO_WRAP),
    DIVIDE(2, "/"),
    REMAINDER(2, "%"),
    NEGATE(1, "-"),
    AND(2, "&"),
    OR(2, "|"),
    XOR(2, "^"),
    NOT(1, "~"),
    SHIFT_LEFT(2, "<<", Trait.SHIFT),
    SHIFT_RIGHT(2, ">>", Trait.SHIFT),
    SHIFT_RIGHT_UNSIGNED(2, ">>>", Trait.SHIFT),

    EQUAL(2, "==", Trait.COMPARISON),
    NOT_EQUAL(2, "!=", Trait.COMPARISON),
    LESS(2, "<", Trait.COMPARISON),
    LESS_OR_EQUAL(2, "<=", Trait.COMPARISON),
    GREATER(2, ">", Trait.COMPARISON),
    GREATER_OR_EQUAL(2, ">=", Trait.COMPARISON),
    /** {@code 0 <= index && index < length}, for a length that is not negative. */
    IN_BOUNDS(2, "inBounds", Trait.COMPARISON),

    CONVERT(1, "convert"),
    BITCAST(1, "bitcast"),
    TO_BYTE(1, "byte"),
    TO_SHORT(1, "short"),
    TO_CHAR(1, "char"),
    BIT_COUNT(1, "bitCount"),
    LEADING_ZEROS(1, "numberOfLeadingZeros"),

    ABS(1, "abs", Trait.MATH),
    MIN(2, "min", Trait.MATH),
    MAX(2, "max", Trait.MATH),
    MULTIPLY_HIGH(2, "multiplyHigh", Trait.MATH),
    FMA(3, "fma", Trait.MATH),
    SQRT(1, "sqrt", Trait.MATH),
    FLOOR(1, "floor", Trait.MATH),
    CEIL(1, "ceil", Trait.MATH),
    RINT(1, "rint", Trait.MATH),

    SIN(1, "sin", Trait.MATH, Trait.APPROXIMATE),
    COS(1, "cos", Trait.MATH, Trait.APPROXIMATE),
    TAN(1, "tan", Trait.MATH, Trait.APPROXIMATE),
    ASIN(1, "asin", Trait.MATH, Trait.APPROXIMATE),
    ACOS(1, "acos", Trait.MATH, Trait.APPROXIMATE),
    ATAN(1, "atan", Trait.MATH, Trait.APPROXIMATE),
    ATAN2(2, "atan2", Trait.MATH, Trait.APPROXIMATE),
    SINH(1, "sinh", Trait.MATH, Trait.APPROXIMATE),
    COSH(1, "cosh", Trait.MATH, Trait.APPROXIMATE),
    TANH(1, "tanh", Trait.MATH, Trait.APPROXIMATE),
    EXP(1, "exp", Trait.MATH, Trait.APPROXIMATE),
    EXP2(1, "exp2", Trait.MATH, Trait.APPROXIMATE),
    EXPM1(1, "expm1", Trait.MATH, Trait.APPROXIMATE),
    LOG(1, "log", Trait.MATH, Trait.APPROXIMATE),
    LOG2(1, "log2", Trait.MATH, Trait.APPROXIMATE),
    LOG10(1, "log10", Trait.MATH, Trait.APPROXIMATE),
    LOG1P(1, "log1p", Trait.MATH, Trait.APPROXIMATE),
    POW(2, "pow", Trait.MATH, Trait.APPROXIMATE),
    RSQRT(1, "rsqrt", Trait.MATH, Trait.APPROXIMATE),
    CBRT(1, "cbrt", Trait.MATH, Trait.APPROXIMATE),
    HYPOT(2, "hypot", Trait.MATH, Trait.APPROXIMATE),
    ERF(1, "erf", Trait.MATH, Trait.APPROXIMATE),
    ERFC(1, "erfc", Trait.MATH, Trait.APPROXIMATE),
    GAMMA(1, "gamma", Trait.MATH, Trait.APPROXIMATE);

    /** What passes and printers may ask of an operation. */
    public enum Trait {
        /** On integers, and known not to wrap. */
        NO_WRAP,
        /** Its second operand is an {@code int}, whatever its first. */
        SHIFT,
        /** Its result is a {@code boolean}. */
        COMPARISON,
        /** Its symbol names a method of {@code Math} or {@code FloatMath}. */
        MATH,
        /** Results are only within a bound of the true value, and so differ between devices. Only for {@code fastMath}. */
        APPROXIMATE
    }

    private static final Map<String, Op> MATH_METHODS = Stream.of(values())
            .filter(op -> op.is(Trait.MATH))
            .collect(Collectors.toUnmodifiableMap(Op::symbol, op -> op));

    private final int arity;
    private final String symbol;

    @SuppressWarnings("ImmutableEnumChecker") // It is never changed.
    private final Set<Trait> traits;

    Op(int arity, String symbol, Trait... traits) {
        this.arity = arity;
        this.symbol = symbol;
        this.traits = EnumSet.noneOf(Trait.class);
        this.traits.addAll(List.of(traits));
    }

    /** The operation that a method of {@code Math} or {@code FloatMath} with this name is. */
    public static Optional<Op> mathMethod(String name) {
        return Optional.ofNullable(MATH_METHODS.get(name));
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

    public boolean isOrdering() {
        return mirrored() != this;
    }

    /** The same comparison, seen from the other side. */
    public Op mirrored() {
        return switch (this) {
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            default -> this;
        };
    }

    public boolean isInfix() {
        return arity == 2 && !Character.isLetter(symbol.charAt(0));
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }
}
