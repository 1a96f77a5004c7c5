package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The variable that a loop steps at the end of each iteration, and nowhere else.
 *
 * @param range holds whenever the loop's condition is tested
 * @param during holds in the body
 * @param brief whether it ends the loop within a few thousand iterations
 */
public record InductionVariable(Variable variable, Interval range, Interval during, boolean brief) {
    private static final int MOST_BRIEF_TRIPS = 4096;

    /** The last statement of the loop's body, if nothing else there assigns the same integer. */
    public static Optional<Stmt.Assign> step(Stmt.Loop loop) {
        return !loop.body().isEmpty()
                        && loop.body().getLast() instanceof Stmt.Assign step
                        && step.target().isMutable()
                        && step.target().type().isInteger()
                        && Stmts.walk(loop.body())
                                        .filter(stmt -> Stmts.targets(stmt).contains(step.target()))
                                        .count()
                                == 1
                ? Optional.of(step)
                : Optional.empty();
    }

    /** Whether the loop's counter is multiplied, divided or shifted at each step. */
    public static boolean isGeometric(Stmt.Loop loop) {
        return step(loop).stream()
                .anyMatch(step -> step.value() instanceof Expr.Apply update
                        && switch (update.op().wrapping()) {
                            case MULTIPLY, DIVIDE, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> true;
                            default -> false;
                        });
    }

    /** {@code head} knows nothing yet of the variables that the loop assigns; {@code entry} is from before it. */
    public static Optional<InductionVariable> of(Stmt.Loop loop, Ranges entry, Ranges head) {
        return step(loop).flatMap(step -> of(loop, step, entry, head));
    }

    private static Optional<InductionVariable> of(Stmt.Loop loop, Stmt.Assign step, Ranges entry, Ranges head) {
        Variable variable = step.target();
        Interval start = entry.of(variable.read());
        Interval all = Interval.all(variable.type());
        // Guess that it only rises, only falls, or shrinks towards 0, and keep the first guess that proves itself.
        for (Interval guess : List.of(
                new Interval(start.low(), all.high()),
                new Interval(Math.min(0, start.low()), start.high()),
                new Interval(all.low(), start.high()))) {
            Ranges inside = head.copy();
            inside.assign(variable, guess);
            inside.assume(loop.condition(), true);
            Interval during = inside.of(variable.read());
            // By the time of the step, the body may have changed what the condition said of other variables.
            Ranges atStep = head.copy();
            atStep.assign(variable, during);
            Interval next = atStep.of(step.value());
            if (guess.contains(next) && !next.equals(all)) {
                return Optional.of(new InductionVariable(
                        variable,
                        start.union(next),
                        onStride(during, start, step),
                        isBrief(step, during, next, atStep)));
            }
        }
        return Optional.empty();
    }

    /** From 0 in steps of 8 and below 32, a counter gets no further than 24. */
    private static Interval onStride(Interval during, Interval start, Stmt.Assign step) {
        return start.low() == start.high()
                        && start.low() >= 0
                        && start.low() == during.low()
                        && step.value() instanceof Expr.Apply(Op op, Type _, List<Expr> operands)
                        && op == Op.ADD
                        && operands.getFirst().equals(step.target().read())
                        && operands.getLast() instanceof Expr.Constant stride
                        && stride.bits() > 0
                ? new Interval(during.low(), during.high() - (during.high() - during.low()) % stride.bits())
                : during;
    }

    private static boolean isBrief(Stmt.Assign step, Interval during, Interval next, Ranges ranges) {
        if (!(step.value() instanceof Expr.Apply update)
                || !update.op().isInfix()
                || !update.first().equals(step.target().read())) {
            return false;
        }
        Interval by = ranges.of(update.second());
        boolean positive = during.low() > 0;
        boolean shifts = by.low() > 0 && by.high() < Integer.SIZE;
        return switch (update.op()) {
            case ADD, ADD_EXACT, SUBTRACT, SUBTRACT_EXACT ->
                by.low() > 0 && ((double) next.high() - next.low()) / by.low() <= MOST_BRIEF_TRIPS;
            case MULTIPLY, MULTIPLY_EXACT, DIVIDE -> positive && by.low() > 1;
            case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> positive && shifts;
            default -> false;
        };
    }

    /** The ranges that the loop's other variables never leave, as for an offset that flips between two buffers. */
    public static Map<Variable, Interval> invariants(Stmt.Loop loop, Ranges entry, Ranges head) {
        Map<Variable, Interval> ranges = new LinkedHashMap<>();
        Stmts.assignments(loop.body()).forEach((variable, places) -> {
            if (variable.isMutable() && variable.type().isInteger()) {
                Interval guess = grown(variable, entry.of(variable.read()), places, head);
                if (guess.equals(grown(variable, guess, places, head))) {
                    ranges.put(variable, guess);
                }
            }
        });
        return ranges;
    }

    /** The range, with whatever one assignment can make of a value in it. */
    private static Interval grown(Variable variable, Interval range, List<Stmt> assignments, Ranges head) {
        Ranges known = head.copy();
        known.assign(variable, range);
        return assignments.stream()
                .map(stmt ->
                        stmt instanceof Stmt.Assign assign ? known.of(assign.value()) : Interval.all(variable.type()))
                .reduce(range, Interval::union);
    }
}
