package dev.weft.processor.opt;

import dev.weft.processor.analysis.Ranges;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Spares a GPU, which has no instruction for it, what integer division it can. A constant divisor becomes shifts or a
 * multiplication, by Granlund and Montgomery's method. {@code long}s are divided as {@code int}s when both fit.
 */
public final class ReduceDivision {
    private final Origin origin;

    /** By the operation and its divisor. They name the dividend, which is used several times. */
    private final Map<List<Object>, Routine> helpers = new HashMap<>();

    private ReduceDivision(Origin origin) {
        this.origin = origin;
    }

    public static KernelIr apply(KernelIr kernel) {
        List<Stmt> shifted = toShifts(kernel).body();
        return kernel.withBody(Routine.rewriteThroughCalls(shifted, new ReduceDivision(kernel.origin())::reduce));
    }

    /** Only where the divisor is a power of two, and the dividend is not negative. */
    public static KernelIr toShifts(KernelIr kernel) {
        return ProveRanges.rewrite(kernel, ReduceDivision::shift);
    }

    private static boolean isDivision(Expr.Apply apply) {
        return apply.type().isInteger() && (apply.op() == Op.DIVIDE || apply.op() == Op.REMAINDER);
    }

    private static Expr shift(Expr expr, Ranges known) {
        if (expr instanceof Expr.Apply apply
                && isDivision(apply)
                && apply.second() instanceof Expr.Constant(Type type, long divisor)
                && isPowerOfTwo(divisor)
                && known.of(apply.first()).low() >= 0) {
            return apply.op() == Op.DIVIDE
                    ? shifted(Op.SHIFT_RIGHT, apply.first(), Long.numberOfTrailingZeros(divisor))
                    : Exprs.binary(Op.AND, apply.first(), Exprs.integer(type, divisor - 1));
        }
        return expr;
    }

    private Expr reduce(Expr expr) {
        if (!(expr instanceof Expr.Apply apply) || !isDivision(apply)) {
            return expr;
        }
        if (apply.second() instanceof Expr.Constant divisor) {
            return helpers.computeIfAbsent(List.of(apply.op(), divisor), _ -> helper(apply.op(), divisor))
                    .call(apply.first());
        }
        Expr a = apply.first();
        Expr b = apply.second();
        return apply.type() == Type.LONG && a instanceof Expr.Read && b instanceof Expr.Read
                ? Exprs.select(
                        Exprs.binary(Op.OR, a, b).is(Op.IN_BOUNDS, 1L << 31),
                        Exprs.binary(apply.op(), a.toInt(), b.toInt()).toLong(),
                        apply)
                : apply;
    }

    private Routine helper(Op op, Expr.Constant divisor) {
        Variable dividend = new Variable("dividend", divisor.type(), Variable.Kind.PARAMETER);
        Expr quotient = quotient(dividend.read(), divisor.bits());
        Expr result = op == Op.DIVIDE
                ? quotient
                : Exprs.binary(Op.SUBTRACT, dividend.read(), Exprs.binary(Op.MULTIPLY, quotient, divisor));
        return new Routine(
                op.name().toLowerCase(Locale.ROOT) + "_by_" + divisor.bits(),
                Routine.Kind.LIBRARY,
                List.of(dividend),
                List.of(new Stmt.Return(origin, result)),
                divisor.type());
    }

    /** Rounded towards zero, for any divisor but 0. */
    static Expr quotient(Expr dividend, long divisor) {
        int bits = dividend.type().bits();
        BigInteger magnitude = BigInteger.valueOf(divisor).abs();
        int log = Math.max(1, magnitude.subtract(BigInteger.ONE).bitLength());
        Expr sign = shifted(Op.SHIFT_RIGHT, dividend, bits - 1);
        if (divisor > 1 && isPowerOfTwo(divisor)) {
            Expr bias = shifted(Op.SHIFT_RIGHT_UNSIGNED, log == 1 ? dividend : sign, bits - log);
            return shifted(Op.SHIFT_RIGHT, Exprs.binary(Op.ADD, dividend, bias), log);
        }
        // The factor has one bit too many for the type, and adding the dividend stands for that bit.
        long factor = BigInteger.ONE.shiftLeft(bits + log - 1).divide(magnitude).longValue() + 1;
        Expr high = Exprs.binary(Op.MULTIPLY_HIGH, dividend, Exprs.integer(dividend.type(), factor));
        Expr floor = shifted(Op.SHIFT_RIGHT, Exprs.binary(Op.ADD, dividend, high), log - 1);
        return divisor > 0 ? Exprs.binary(Op.SUBTRACT, floor, sign) : Exprs.binary(Op.SUBTRACT, sign, floor);
    }

    private static boolean isPowerOfTwo(long value) {
        return value > 0 && Long.bitCount(value) == 1;
    }

    private static Expr shifted(Op shift, Expr value, int count) {
        return Exprs.binary(shift, value, Exprs.ofInt(count));
    }
}
