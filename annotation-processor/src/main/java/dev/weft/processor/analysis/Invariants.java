package dev.weft.processor.analysis;

import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds ranges that a loop's variables never leave, as for an offset that flips between two buffers. */
public final class Invariants {
    private Invariants() {}

    /** {@code head} knows nothing yet of the variables that the loop assigns; {@code entry} is from before it. */
    public static Map<Variable, Interval> of(Stmt.Loop loop, Ranges entry, Ranges head) {
        Map<Variable, List<Stmt>> assignments = new LinkedHashMap<>();
        Stmts.walk(loop.body())
                .forEach(stmt -> Stmts.targets(stmt).stream()
                        .filter(target -> target.kind() == Variable.Kind.MUTABLE
                                && target.type().isInteger())
                        .forEach(target -> assignments
                                .computeIfAbsent(target, _ -> new ArrayList<>())
                                .add(stmt)));
        Map<Variable, Interval> ranges = new LinkedHashMap<>();
        assignments.forEach((variable, places) -> {
            Interval guess = grown(variable, entry.of(variable.read()), places, head);
            if (guess.equals(grown(variable, guess, places, head))) {
                ranges.put(variable, guess);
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
