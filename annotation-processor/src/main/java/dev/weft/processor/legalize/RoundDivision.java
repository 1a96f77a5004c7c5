package dev.weft.processor.legalize;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Rounds {@code float} division and square root correctly on a device that does not. Its own operation gives an estimate
 * for the significands, which may be 7 ulps out; OpenCL allows 3. The remainder is then small enough to be exact in a
 * wrapping {@code int}, and puts the estimate right.
 */
final class RoundDivision {
    private static final int FRACTION_BITS = 23;
    private static final int HIDDEN_BIT = 1 << FRACTION_BITS;
    private static final int BIAS = 127;
    private static final int INFINITY = 0x7F80_0000;

    /** Taken from an estimate, in half ulps, so that the remainder is never negative. */
    private static final int MARGIN = 15;

    private final Origin origin;
    private final List<Stmt> body = new ArrayList<>();

    /** A finite number, not zero: a significand of 24 bits, and a biased exponent that is below 1 for a subnormal. */
    private record Parts(Expr significand, Expr exponent) {}

    private RoundDivision(Origin origin) {
        this.origin = origin;
    }

    /** {@code rounds} says that the device's own operations are right. */
    static KernelIr apply(KernelIr kernel, Expr rounds) {
        Map<Op, Routine> routines = new EnumMap<>(Op.class);
        return kernel.withBody(Routine.rewriteThroughCalls(kernel.body(), expr -> {
            if (expr instanceof Expr.Apply(Op op, Type type, List<Expr> operands)
                    && type == Type.FLOAT
                    && (op == Op.DIVIDE || op == Op.SQRT)) {
                return new Expr.Call(routines.computeIfAbsent(op, _ -> routine(op, rounds, kernel.origin())), operands);
            }
            return expr;
        }));
    }

    static Routine routine(Op op, Expr rounds, Origin origin) {
        List<Variable> parameters = Stream.of("a", "b")
                .limit(op.arity())
                .map(name -> new Variable(name, Type.FLOAT, Variable.Kind.PARAMETER))
                .toList();
        List<Expr> operands = parameters.stream().map(Variable::read).toList();
        RoundDivision code = new RoundDivision(origin);
        code.returnIf(rounds, Exprs.apply(op, Type.FLOAT, operands));
        Expr bits = op == Op.DIVIDE ? code.quotient(operands.get(0), operands.get(1)) : code.root(operands.get(0));
        code.body.add(new Stmt.Return(origin, Exprs.bitcast(bits)));
        String name = op == Op.DIVIDE ? "Java_divide_float" : "Java_sqrt_float";
        return new Routine(name, Routine.Kind.LIBRARY, parameters, List.copyOf(code.body), Type.FLOAT);
    }

    private Expr quotient(Expr a, Expr b) {
        Expr sizeA = let("size_a", with(Exprs.bitcast(a), Op.AND, Integer.MAX_VALUE));
        Expr sizeB = let("size_b", with(Exprs.bitcast(b), Op.AND, Integer.MAX_VALUE));
        Expr sign =
                let("sign", with(Exprs.binary(Op.XOR, Exprs.bitcast(a), Exprs.bitcast(b)), Op.AND, Integer.MIN_VALUE));
        // Beside a zero, an infinity or a NaN, all other numbers act like 1, which no device gets wrong.
        Expr special = Exprs.binary(Op.DIVIDE, orOne(sizeA), orOne(sizeB));
        returnIf(
                Exprs.not(Exprs.and(isOrdinary(sizeA), isOrdinary(sizeB))),
                Exprs.bitcast(Exprs.binary(Op.OR, Exprs.bitcast(special), sign)));

        Parts top = parts("a", sizeA);
        Parts bottom = parts("b", sizeB);
        Expr divisor = bottom.significand;
        Expr isLess = let("is_less", flag(top.significand.is(Op.LESS, divisor)));
        Expr dividend = let("dividend", Exprs.binary(Op.SHIFT_LEFT, top.significand, isLess));
        Expr exponent = let(
                "exponent", top.exponent.minus(bottom.exponent).minus(isLess).plus(BIAS));

        // The 25 bits of dividend * 2^24 / divisor, then one that says whether any more are set.
        Expr low = estimate(Exprs.binary(Op.DIVIDE, scaled(dividend, 24), Exprs.convert(Type.FLOAT, divisor)));
        Expr rest = let("rest", remainder(dividend, 24, low, divisor));
        Expr step = let("step", Exprs.binary(Op.DIVIDE, rest, divisor));
        Expr digits = let("digits", low.plus(step).times(2).plus(flag(rest.is(Op.NOT_EQUAL, step.times(divisor)))));

        Expr subnormalBy = with(with(Exprs.ofInt(1).minus(exponent), Op.MAX, 0), Op.MIN, 25);
        Expr dropped = let("dropped", subnormalBy.plus(2));
        Expr half = Exprs.binary(Op.SHIFT_LEFT, Exprs.ofInt(1), dropped.plus(-1));
        Expr isOdd = with(Exprs.binary(Op.SHIFT_RIGHT, digits, dropped), Op.AND, 1);
        Expr rounded = let(
                "rounded",
                Exprs.binary(Op.SHIFT_RIGHT, digits.plus(half).plus(isOdd).plus(-1), dropped));
        Expr size = Exprs.select(
                exponent.is(Op.GREATER, 2 * BIAS), Exprs.ofInt(INFINITY), packed(with(exponent, Op.MAX, 1), rounded));
        return Exprs.binary(Op.OR, size, sign);
    }

    private Expr root(Expr a) {
        Expr bits = let("bits", Exprs.bitcast(a));
        returnIf(
                Exprs.not(isOrdinary(bits)),
                Exprs.select(
                        Exprs.and(bits.is(Op.LESS, 0), bits.is(Op.NOT_EQUAL, Integer.MIN_VALUE)),
                        Exprs.real(Type.FLOAT, Double.NaN),
                        a));

        Parts parts = parts("a", bits);
        Expr doubled = let("doubled", parts.exponent.plus(BIAS));
        Expr square = let("square", Exprs.binary(Op.SHIFT_LEFT, parts.significand, with(doubled, Op.AND, 1)));

        // The 25 bits of the root of square * 2^25. A step of Newton's gives those or one more, and there are no ties.
        Expr low = estimate(Exprs.unary(Op.SQRT, scaled(square, 25)));
        Expr high = let("high", low.plus(Exprs.binary(Op.DIVIDE, remainder(square, 25, low, low), low.times(2))));
        Expr digits = high.minus(flag(remainder(square, 25, high, high).is(Op.LESS, 0)));
        return packed(with(doubled, Op.SHIFT_RIGHT, 1), with(digits.plus(1), Op.SHIFT_RIGHT, 1));
    }

    private Parts parts(String name, Expr size) {
        Expr shift =
                let("shift_" + name, with(Exprs.unary(Op.LEADING_ZEROS, size).plus(-8), Op.MAX, 0));
        Expr normal = let("normal_" + name, Exprs.binary(Op.SHIFT_LEFT, size, shift));
        return new Parts(
                let("significand_" + name, with(with(normal, Op.AND, HIDDEN_BIT - 1), Op.OR, HIDDEN_BIT)),
                with(normal, Op.SHIFT_RIGHT, FRACTION_BITS).minus(shift));
    }

    /** The significand's hidden bit, or a carry from its rounding, adds to the exponent. */
    private static Expr packed(Expr exponent, Expr significand) {
        return with(exponent.plus(-1), Op.SHIFT_LEFT, FRACTION_BITS).plus(significand);
    }

    /** The true value is under 2^25, past which an ulp is twice as wide. */
    private Expr estimate(Expr loose) {
        return let("low", with(loose.toInt(), Op.MIN, 1 << 25).plus(-MARGIN));
    }

    private static Expr remainder(Expr value, int shift, Expr left, Expr right) {
        return Exprs.binary(Op.SUBTRACT, with(value, Op.SHIFT_LEFT, shift), Exprs.binary(Op.MULTIPLY, left, right));
    }

    private static Expr scaled(Expr significand, int shift) {
        return Exprs.binary(Op.MULTIPLY, Exprs.convert(Type.FLOAT, significand), Exprs.real(Type.FLOAT, 1 << shift));
    }

    private static Expr isOrdinary(Expr bits) {
        return Exprs.and(bits.is(Op.GREATER, 0), bits.is(Op.LESS, INFINITY));
    }

    private static Expr orOne(Expr size) {
        return Exprs.select(isOrdinary(size), Exprs.real(Type.FLOAT, 1), Exprs.bitcast(size));
    }

    private static Expr flag(Expr condition) {
        return Exprs.select(condition, Exprs.ofInt(1), Exprs.ofInt(0));
    }

    private static Expr with(Expr value, Op op, int constant) {
        return Exprs.binary(op, value, Exprs.ofInt(constant));
    }

    private Expr let(String name, Expr value) {
        return Stmts.define(body, origin, name, value);
    }

    private void returnIf(Expr condition, Expr result) {
        body.add(Stmts.when(origin, condition, new Stmt.Return(origin, result)));
    }
}
