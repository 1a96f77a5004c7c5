package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import java.util.Map;
import java.util.Objects;

/** What the special function unit gives for {@code float}s: the functions of {@code fastMath}, and quick arithmetic. */
final class Approximations {
    /** An instruction, with factors for its operand and its result. */
    private record Recipe(double before, String instruction, double after) {}

    private static final double LN_2 = 0.6931471805599453;

    private static final Map<Op, Recipe> RECIPES = Map.of(
            Op.SIN, new Recipe(1, "sin", 1),
            Op.COS, new Recipe(1, "cos", 1),
            Op.RSQRT, new Recipe(1, "rsqrt", 1),
            Op.EXP2, new Recipe(1, "ex2", 1),
            Op.EXP, new Recipe(1 / LN_2, "ex2", 1),
            Op.LOG2, new Recipe(1, "lg2", 1),
            Op.LOG, new Recipe(1, "lg2", LN_2),
            Op.LOG10, new Recipe(1, "lg2", 0.3010299956639812));

    private final Assembly code;

    Approximations(Assembly code) {
        this.code = code;
    }

    static boolean has(Expr.Apply apply) {
        return apply.type() == Type.FLOAT && RECIPES.containsKey(apply.op());
    }

    String function(Op op, String operand) {
        Recipe recipe = Objects.requireNonNull(RECIPES.get(op), () -> op + " should have been linked");
        return times(step(recipe.instruction + ".approx", times(operand, recipe.before)), recipe.after);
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
