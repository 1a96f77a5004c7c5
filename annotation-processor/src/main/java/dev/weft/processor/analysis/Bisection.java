package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.List;
import java.util.Optional;

/**
 * A loop that narrows a bracket, as a binary search does: it first takes the middle of two ends, and then moves an end only
 * to the middle or a little past it. So the middle stays between where the ends began, provided that it cannot be negative,
 * and that they are small enough to be added.
 *
 * @param above how far the middle is, at least, from the lower end
 * @param below the same, from the upper end
 */
public record Bisection(Variable low, Variable middle, Variable high, int above, int below) {
    /** Of the constants in its condition and its moves. */
    private static final int LONGEST_STEP = 1024;

    /** In magnitude. It leaves room for the sum of two ends and of such constants. */
    public static final int LARGEST_END = (1 << 30) - 8 * LONGEST_STEP;

    public static Optional<Bisection> of(Stmt.Loop loop) {
        if (loop.body().isEmpty()
                || !(loop.body().getFirst() instanceof Stmt.Assign(Origin _, Variable middle, Expr value))
                || middle.isMutable()
                || !(loop.condition() instanceof Expr.Apply test)
                || !test.op().isOrdering()
                || !test.first().type().isInteger()) {
            return Optional.empty();
        }
        boolean isLess = test.op() == Op.LESS || test.op() == Op.LESS_OR_EQUAL;
        boolean isStrict = test.op() == Op.LESS || test.op() == Op.GREATER;
        Polynomial room = sum(test.second()).minus(sum(test.first())).times(isLess ? 1 : -1);
        List<Variable> ends = Exprs.reads(test).toList();
        if (ends.size() != 2
                || !ends.stream().allMatch(end -> end.isMutable() && end.type().equals(middle.type()))) {
            return Optional.empty();
        }
        ends = room.coefficientOf(ends.getFirst().read()).constant() < 0 ? ends : ends.reversed();
        Variable low = ends.getFirst();
        Variable high = ends.getLast();
        int width = (isStrict ? 1 : 0) - room.constant();
        boolean narrows = room.withoutConstant().equals(sum(high.read()).minus(sum(low.read())))
                && width >= 0
                && movesOnlyTo(low, middle, 1, loop)
                && movesOnlyTo(high, middle, -1, loop);
        return rounding(value, sum(low.read()), sum(high.read()))
                .filter(_ -> narrows)
                .map(up -> new Bisection(low, middle, high, (width + up) / 2, (width + 1 - up) / 2));
    }

    /** 0 if the value is the mean of the two rounded down, and 1 if it is rounded up. */
    private static Optional<Integer> rounding(Expr value, Polynomial low, Polynomial high) {
        boolean isFromLow = value instanceof Expr.Apply sum
                && sum.op().wrapping() == Op.ADD
                && sum(sum.first()).equals(low);
        Polynomial whole = isFromLow ? high.minus(low) : high.plus(low);
        return halved(isFromLow ? value.operands().getLast() : value)
                .map(Bisection::sum)
                .filter(twice -> twice.withoutConstant().equals(whole))
                .map(Polynomial::constant)
                .filter(up -> up == 0 || up == 1);
    }

    private static Optional<Expr> halved(Expr value) {
        return value instanceof Expr.Apply(Op op, Type _, List<Expr> operands)
                        && operands.getLast() instanceof Expr.Constant(Type _, long by)
                        && (op == Op.DIVIDE
                                ? by == 2
                                : by == 1 && (op == Op.SHIFT_RIGHT || op == Op.SHIFT_RIGHT_UNSIGNED))
                ? Optional.of(operands.getFirst())
                : Optional.empty();
    }

    private static boolean movesOnlyTo(Variable end, Variable middle, int direction, Stmt.Loop loop) {
        return Stmts.assignments(loop.body()).getOrDefault(end, List.of()).stream()
                .allMatch(stmt -> stmt instanceof Stmt.Assign move && isMove(move.value(), end, middle, direction));
    }

    private static boolean isMove(Expr value, Variable end, Variable middle, int direction) {
        if (value instanceof Expr.Select(Expr _, Expr one, Expr other)) {
            return isMove(one, end, middle, direction) && isMove(other, end, middle, direction);
        }
        Polynomial step = sum(value).minus(sum(middle.read())).times(direction);
        return value.equals(end.read()) || (step.isConstant() && step.constant() >= 0);
    }

    /** A polynomial stands only for low bits. So this takes apart nothing but a sum of up to three small terms. */
    private static Polynomial sum(Expr value) {
        boolean isSmall = value.size() <= 5
                && value.walk().allMatch(part -> switch (part) {
                    case Expr.Constant constant -> constant.bits() >= -LONGEST_STEP && constant.bits() <= LONGEST_STEP;
                    case Expr.Apply apply ->
                        apply.op().wrapping() == Op.ADD || apply.op().wrapping() == Op.SUBTRACT;
                    default -> part instanceof Expr.Read;
                });
        return isSmall ? Polynomial.of(value, Polynomial::of) : Polynomial.of(value);
    }
}
