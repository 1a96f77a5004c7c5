package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** What the special function unit gives for {@code float}s: the functions of {@code fastMath}, and quick arithmetic. It takes subnormal numbers for zero, since scaling them would cost three instructions more. */
final class Approximations {
    /** An instruction, with factors for its operand and its result. */
    private record Recipe(double before, String instruction, double after) {}

    private static final double LN_2 = 0.6931471805599453;

    private static final Map<Op, Recipe> RECIPES = Map.of(
            Op.SIN,
            new Recipe(1, "sin", 1),
            Op.COS,
            new Recipe(1, "cos", 1),
            Op.SQRT,
            new Recipe(1, "sqrt", 1),
            Op.RSQRT,
            new Recipe(1, "rsqrt", 1),
            Op.EXP2,
            new Recipe(1, "ex2", 1),
            Op.EXP,
            new Recipe(1 / LN_2, "ex2", 1),
            Op.LOG2,
            new Recipe(1, "lg2", 1),
            Op.LOG,
            new Recipe(1, "lg2", LN_2),
            Op.LOG10,
            new Recipe(1, "lg2", 0.3010299956639812));

    private static final Set<Op> COMPOUNDS = Set.of(Op.DIVIDE, Op.TAN, Op.TANH, Op.POW);

    private final Assembly code;

    Approximations(Assembly code) {
        this.code = code;
    }

    static boolean has(Expr.Apply apply) {
        return apply.type() == Type.FLOAT && (RECIPES.containsKey(apply.op()) || COMPOUNDS.contains(apply.op()));
    }

    /** {@code registers} emits an operand. */
    String of(Expr.Apply apply, Function<Expr, String> registers) {
        String first = registers.apply(apply.first());
        return switch (apply.op()) {
            case DIVIDE -> step("mul", first, reciprocal(apply.second(), registers));
            case TAN -> step("mul", function(Op.SIN, first), step("rcp.approx.ftz", function(Op.COS, first)));
            case TANH -> tanh(first);
            case POW -> power(first, registers.apply(apply.second()));
            default -> function(apply.op(), first);
        };
    }

    private String reciprocal(Expr value, Function<Expr, String> registers) {
        if (value instanceof Expr.Constant known) {
            return constant(1 / known.real());
        }
        return value instanceof Expr.Apply root && root.op() == Op.SQRT
                ? function(Op.RSQRT, registers.apply(root.first()))
                : step("rcp.approx.ftz", registers.apply(value));
    }

    private String function(Op op, String operand) {
        Recipe recipe = Objects.requireNonNull(RECIPES.get(op));
        return times(step(recipe.instruction + ".approx.ftz", times(operand, recipe.before)), recipe.after);
    }

    /** The instruction for it keeps only 11 bits. The exponential would lose as many near zero, where a series does better. */
    private String tanh(String x) {
        String grown = step("add", function(Op.EXP2, times(x, 2 / LN_2)), constant(1));
        String far = fma(step("rcp.approx.ftz", grown), constant(-2), constant(1));
        String near = step("mul", x, fma(step("mul", x, x), constant(-1.0 / 3), constant(1)));
        return step("selp", near, far, test("lt", step("abs", x), constant(0x1p-4)));
    }

    /** Java's special cases cost only comparisons, most of which fold away if the exponent is a constant. */
    private String power(String x, String y) {
        String size = function(Op.EXP2, step("mul", y, function(Op.LOG2, step("abs", x))));
        String isFraction = test("neu", step("cvt.rzi.f32", y), y);
        String half = times(y, 0.5);
        String signed = step("selp", step("copysign", x, size), size, test("neu", step("cvt.rzi.f32", half), half));
        String isNegative = code.compute(
                Type.BOOLEAN,
                "and.pred",
                test("lt", x, constant(0)),
                test("gt", x, constant(Double.NEGATIVE_INFINITY)));
        String any = step("selp", step("selp", constant(Double.NaN), size, isNegative), signed, isFraction);
        return step("selp", constant(1), any, test("eq", y, constant(0)));
    }

    private String test(String comparison, String a, String b) {
        return code.compute(Type.BOOLEAN, "setp." + comparison + ".f32", a, b);
    }

    private String times(String value, double factor) {
        return factor == 1 ? value : step("mul", value, constant(factor));
    }

    /** The steps of {@code div.rn} when no operand is extreme. */
    String quickDivide(String a, String b) {
        String negated = step("neg", b);
        String guess = step("rcp.approx.ftz", b);
        String inverse = fma(guess, fma(negated, guess, constant(1)), guess);
        String quotient = step("mul.rn", a, inverse);
        return fma(inverse, fma(negated, quotient, a), quotient);
    }

    /** Likewise those of {@code sqrt.rn}. */
    String quickSqrt(String a) {
        String inverse = step("rsqrt.approx.ftz", a);
        String root = step("mul.rn.ftz", a, inverse);
        return fma(fma(step("neg", root), root, a), step("mul.rn", inverse, constant(0.5)), root);
    }

    private String fma(String a, String b, String c) {
        return step("fma.rn", a, b, c);
    }

    private String step(String instruction, String... operands) {
        return code.compute(Type.FLOAT, instruction + ".f32", operands);
    }

    private static String constant(double value) {
        return Operations.immediate(Exprs.real(Type.FLOAT, value));
    }
}
