package dev.weft.processor.ir;

import java.util.function.DoubleFunction;

/** Computes an operation on constants, as Java would. */
public final class Folding {
    private Folding() {}

    /** Approximate operations are computed by {@link StrictMath}, so that builds are reproducible. */
    public static Expr evaluate(Expr.Apply apply) {
        Expr.Constant first = (Expr.Constant) apply.first();
        Expr.Constant last = (Expr.Constant) apply.operands().getLast();
        Type type = apply.type();
        return switch (apply.op()) {
            case BITCAST -> new Expr.Constant(type, first.bits());
            case CONVERT -> convert(type, first);
            case FMA -> {
                double middle = ((Expr.Constant) apply.second()).real();
                yield Exprs.real(
                        type,
                        type == Type.FLOAT
                                ? Math.fma((float) first.real(), (float) middle, (float) last.real())
                                : Math.fma(first.real(), middle, last.real()));
            }
            default ->
                first.type().isFloating()
                        ? real(apply, first.real(), last.real())
                        : new Expr.Constant(type, integer(apply.op(), first.type(), first.bits(), last.bits()));
        };
    }

    private static Expr convert(Type type, Expr.Constant value) {
        if (type.equals(value.type())) {
            return value;
        }
        if (value.type().isFloating()) {
            return switch (type.primitive()) {
                case INT -> Exprs.ofInt((int) value.real());
                case LONG -> Exprs.ofLong((long) value.real());
                default -> Exprs.real(type, value.real());
            };
        }
        return switch (type.primitive()) {
            case FLOAT -> Exprs.real(type, (float) value.bits());
            case DOUBLE -> Exprs.real(type, (double) value.bits());
            default -> Exprs.integer(type, value.bits());
        };
    }

    /** On operands of this type. The caller cuts the result to its own. */
    public static long integer(Op op, Type type, long a, long b) {
        long count = b & (type.bits() - 1);
        long unsigned = type == Type.INT ? Integer.toUnsignedLong((int) a) : a;
        return switch (op) {
            case ADD, ADD_EXACT -> a + b;
            case SUBTRACT, SUBTRACT_EXACT -> a - b;
            case MULTIPLY, MULTIPLY_EXACT -> a * b;
            case DIVIDE -> b == 0 ? 0 : a / b;
            case REMAINDER -> b == 0 ? 0 : a % b;
            case NEGATE -> -a;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case NOT -> type == Type.BOOLEAN ? a ^ 1 : ~a;
            case SHIFT_LEFT -> a << count;
            case SHIFT_RIGHT -> a >> count;
            case SHIFT_RIGHT_UNSIGNED -> unsigned >>> count;
            case TO_BYTE -> (byte) a;
            case TO_SHORT -> (short) a;
            case TO_CHAR -> (char) a;
            case BIT_COUNT -> Long.bitCount(unsigned);
            case LEADING_ZEROS -> Long.numberOfLeadingZeros(unsigned) - (Long.SIZE - type.bits());
            case ABS -> a < 0 ? -a : a;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case MULTIPLY_HIGH -> type == Type.INT ? (a * b) >> Integer.SIZE : Math.multiplyHigh(a, b);
            case IN_BOUNDS -> 0 <= a && a < b ? 1 : 0;
            default -> holds(op, Long.compare(a, b), 0) ? 1 : 0;
        };
    }

    /** A float result is rounded twice, which is harmless: a double has more than twice a float's digits. */
    private static Expr real(Expr.Apply apply, double a, double b) {
        if (apply.op().is(Op.Trait.COMPARISON)) {
            return Exprs.ofBoolean(holds(apply.op(), a, b));
        }
        DoubleFunction<Expr> result = value -> Exprs.real(apply.type(), value);
        return switch (apply.op()) {
            case ADD -> result.apply(a + b);
            case SUBTRACT -> result.apply(a - b);
            case MULTIPLY -> result.apply(a * b);
            case DIVIDE -> result.apply(a / b);
            case REMAINDER -> result.apply(a % b);
            case NEGATE -> result.apply(-a);
            case ABS -> result.apply(Math.abs(a));
            case MIN -> result.apply(Math.min(a, b));
            case MAX -> result.apply(Math.max(a, b));
            case SQRT -> result.apply(Math.sqrt(a));
            case FLOOR -> result.apply(Math.floor(a));
            case CEIL -> result.apply(Math.ceil(a));
            case RINT -> result.apply(Math.rint(a));
            case SIN -> result.apply(StrictMath.sin(a));
            case COS -> result.apply(StrictMath.cos(a));
            case TAN -> result.apply(StrictMath.tan(a));
            case ATAN -> result.apply(StrictMath.atan(a));
            case EXP -> result.apply(StrictMath.exp(a));
            case LOG -> result.apply(StrictMath.log(a));
            case ASIN -> result.apply(StrictMath.asin(a));
            case ACOS -> result.apply(StrictMath.acos(a));
            case ATAN2 -> result.apply(StrictMath.atan2(a, b));
            case SINH -> result.apply(StrictMath.sinh(a));
            case COSH -> result.apply(StrictMath.cosh(a));
            case TANH -> result.apply(StrictMath.tanh(a));
            case EXPM1 -> result.apply(StrictMath.expm1(a));
            case LOG10 -> result.apply(StrictMath.log10(a));
            case LOG1P -> result.apply(StrictMath.log1p(a));
            case CBRT -> result.apply(StrictMath.cbrt(a));
            case HYPOT -> result.apply(StrictMath.hypot(a, b));
            case POW -> result.apply(StrictMath.pow(a, b));
            default -> throw new IllegalArgumentException(apply.op() + " cannot be folded");
        };
    }

    private static boolean holds(Op comparison, double a, double b) {
        return switch (comparison) {
            case EQUAL -> a == b;
            case NOT_EQUAL -> a != b;
            case LESS -> a < b;
            case LESS_OR_EQUAL -> a <= b;
            case GREATER -> a > b;
            case GREATER_OR_EQUAL -> a >= b;
            default -> throw new IllegalArgumentException(comparison + " is not a comparison");
        };
    }
}
