package dev.weft.processor.opt;

import dev.weft.processor.analysis.Ranges;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes out each iteration of the loops whose trips can be counted. It propagates constants as it goes, so a counter
 * becomes a constant in each copy, and an inner loop's count may depend on it.
 */
public final class UnrollLoops {
    private final Function<Stmt.Loop, Budget> budgets;

    /** What each variable that is assigned once stands for, in the copy being written. */
    private final Map<Variable, Expr> values = new HashMap<>();

    private final Map<Label, Label> labels = new HashMap<>();

    /** The loops that have outgrown their budgets once. Trying again in each copy of a nest would take exponential time. */
    private final Set<Label> abandoned = new HashSet<>();

    /** The other variables that are constants at this point. */
    private Map<Variable, Expr> constants = new HashMap<>();

    /** The most that one loop may grow to. Its size is in expressions. */
    public record Budget(int trips, int size) {
        public static final Budget NONE = new Budget(-1, 0);
    }

    private UnrollLoops(Function<Stmt.Loop, Budget> budgets) {
        this.budgets = budgets;
    }

    public static List<Stmt> apply(List<Stmt> body, Function<Stmt.Loop, Budget> budgets) {
        return new UnrollLoops(budgets).list(body);
    }

    private List<Stmt> list(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (int i = 0; i < body.size() && Flow.completes(result); i++) {
            result.addAll(statement(body.get(i)));
        }
        return result;
    }

    private List<Stmt> statement(Stmt original) {
        if (original instanceof Stmt.Loop loop) {
            // What its variables stood for in an earlier copy must not count the trips of this one.
            Stmts.assigned(loop.body()).forEach(values::remove);
            return unrolled(loop).orElseGet(() -> rolled(loop));
        }
        Stmt stmt = Stmts.mapOperands(original, this::substitute);
        if (stmt instanceof Stmt.Assign assign && assign.value() instanceof Expr.Constant value) {
            (assign.target().isMutable() ? constants : values).put(assign.target(), value);
            return assign.target().isMutable() ? List.of(assign) : List.of();
        }
        if (stmt instanceof Stmt.If branch && branch.condition() instanceof Expr.Constant test) {
            return list(test.equals(Exprs.TRUE) ? branch.then() : branch.otherwise());
        }
        Stmt copy = switch (stmt) {
            case Stmt.Block block -> new Stmt.Block(block.origin(), renew(block.label()), mayRun(block.body()));
            case Stmt.Exit exit -> new Stmt.Exit(exit.origin(), labels.getOrDefault(exit.label(), exit.label()));
            // These have nothing to map, and no statement may stand in two places.
            case Stmt.Barrier barrier -> new Stmt.Barrier(barrier.origin(), barrier.operation(), barrier.scope());
            case Stmt.Fence fence -> new Stmt.Fence(fence.origin());
            case Stmt.Poll poll when poll.target() == null -> new Stmt.Poll(poll.origin(), null);
            default -> Stmts.mapBodies(Stmts.mapTargets(stmt, this::renew), this::mayRun);
        };
        forgetAssignedBy(copy);
        return List.of(copy);
    }

    /** What is learnt in statements that may not run to their end holds only there. */
    private List<Stmt> mayRun(List<Stmt> body) {
        Map<Variable, Expr> before = new HashMap<>(constants);
        List<Stmt> result = list(body);
        constants = before;
        return result;
    }

    private List<Stmt> rolled(Stmt.Loop loop) {
        forgetAssignedBy(loop);
        return List.of(new Stmt.Loop(
                loop.origin(),
                renew(loop.label()),
                substitute(loop.condition()),
                mayRun(loop.body()),
                loop.hint(),
                loop.brief()));
    }

    private Optional<List<Stmt>> unrolled(Stmt.Loop loop) {
        Budget budget = abandoned.contains(loop.label()) ? Budget.NONE : budgets.apply(loop);
        Map<Variable, Expr> before = new HashMap<>(constants);
        OptionalInt trips = budget.equals(Budget.NONE) ? OptionalInt.empty() : mostTrips(loop, budget.trips);
        constants = new HashMap<>(before);
        if (trips.isEmpty()) {
            return Optional.empty();
        }
        Label end = renew(loop.label());
        List<Stmt> copies = new ArrayList<>();
        long size = 0;
        // The count only bounds the attempt. It is the condition that ends the copies.
        for (int trip = 0;
                Flow.completes(copies) && !substitute(loop.condition()).equals(Exprs.FALSE);
                trip++) {
            Stmt test =
                    Stmts.when(loop.origin(), Exprs.not(loop.condition()), new Stmt.Exit(loop.origin(), loop.label()));
            List<Stmt> copy = list(Stmts.concat(List.of(test), loop.body()));
            copies.addAll(copy);
            size += Stmts.size(copy);
            if (size > budget.size || trip == trips.getAsInt()) {
                abandoned.add(loop.label());
                constants = before;
                return Optional.empty();
            }
        }
        // No one copy's value may stand for the variable after the loop.
        Stmts.assigned(loop.body()).forEach(values::remove);
        if (!Flow.exits(copies, end)) {
            return Optional.of(copies);
        }
        forgetAssignedBy(loop);
        return Optional.of(List.of(new Stmt.Block(loop.origin(), end, copies)));
    }

    /** Runs only the steps of the variables that the condition reads. It leaves {@link #constants} in disorder. */
    private OptionalInt mostTrips(Stmt.Loop loop, int limit) {
        Set<Variable> counters =
                Stmts.reads(loop).filter(constants::containsKey).collect(Collectors.toSet());
        Set<Variable> unknown = Stmts.reassigned(loop.body().stream()
                .filter(stmt -> !(stmt instanceof Stmt.Assign step && counters.contains(step.target())))
                .toList());
        constants.keySet().removeAll(unknown);
        List<Stmt> steps = loop.body().stream()
                .filter(stmt -> stmt instanceof Stmt.Assign step
                        && !unknown.contains(step.target())
                        && counters.contains(step.target()))
                .toList();
        for (int trips = 0; trips <= limit; trips++) {
            Expr goesOn = substitute(loop.condition());
            if (goesOn.equals(Exprs.FALSE)) {
                return OptionalInt.of(trips);
            }
            if (steps.isEmpty() || (!goesOn.equals(Exprs.TRUE) && trips == Ranges.LARGEST_SUB_GROUP)) {
                break;
            }
            list(steps);
        }
        return OptionalInt.empty();
    }

    private void forgetAssignedBy(Stmt stmt) {
        Stmts.assigned(List.of(stmt)).forEach(constants::remove);
    }

    private Variable renew(Variable target) {
        if (target.isMutable()) {
            return target;
        }
        Variable copy = target.another();
        values.put(target, copy.read());
        return copy;
    }

    private Label renew(Label label) {
        Label copy = new Label(label.name());
        labels.put(label, copy);
        return copy;
    }

    private Expr substitute(Expr expr) {
        return expr.substitute(read -> (read.isMutable() ? constants : values).getOrDefault(read, read.read()));
    }
}
