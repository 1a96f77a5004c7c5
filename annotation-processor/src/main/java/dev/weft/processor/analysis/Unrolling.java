package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Measures a kernel as a driver will see it, with the loops that it is told to unroll written out. It rehearses them
 * iteration by iteration, so an inner loop's count may depend on an outer counter, and what then folds to a constant
 * counts as one. It stops at the limit, however much is left.
 */
public final class Unrolling extends Rehearsal {
    /** Of a loop for which only a bound is known, such as the size of a sub-group. */
    private static final int MOST_UNCERTAIN_TRIPS = Ranges.LARGEST_SUB_GROUP;

    private static final long EFFORT_TO_COUNT = 100L * Limits.SIZE;

    private final Map<Label, List<Stmt>> counting = new HashMap<>();
    private final Set<Label> uncounted = new HashSet<>();
    private Stmt.@Nullable Loop outermost;
    private boolean isCopy;
    private long size;

    private Unrolling(int size) {
        super(Long.MAX_VALUE);
        this.size = size;
    }

    public static Unrolling of(KernelIr kernel) {
        Unrolling unrolling = new Unrolling(kernel.size());
        if (hasUnrolledLoop(Routine.withCallees(kernel.body()))) {
            unrolling.completes(kernel.body(), List.of(AbstractItem.any(kernel.options())));
        }
        return unrolling;
    }

    public static boolean hasUnrolledLoop(List<Stmt> body) {
        return Stmts.walk(body, Stmt.Loop.class).anyMatch(Stmt.Loop::unroll);
    }

    /** The outermost loop that was being written out when the kernel passed {@link Limits#SIZE}. */
    public Optional<Stmt.Loop> excess() {
        return Optional.ofNullable(outermost);
    }

    /** Whether a loop that is to be unrolled was measured in full. */
    public boolean counted(Stmt.Loop loop) {
        return !uncounted.contains(loop.label());
    }

    @Override
    List<AbstractItem> step(Stmt stmt, List<AbstractItem> items) {
        grow(Stmts.isGroupBarrier(stmt) ? Limits.SIZE_OF_A_BARRIER : 1);
        return switch (stmt) {
            case Stmt.Loop loop -> loop(loop, items.getFirst());
            case Stmt.Fault _ -> items;
            default -> super.step(stmt, items);
        };
    }

    private List<AbstractItem> loop(Stmt.Loop loop, AbstractItem item) {
        if (!loop.unroll() || !counted(loop) || !isCountable(loop, item.copy())) {
            uncounted.add(loop.label());
            Stmts.reassigned(loop.body()).forEach(item::forget);
            Fork fork = fork(loop.condition(), List.of(item));
            run(loop.body(), fork.taken());
            return arrive(loop.label(), fork.notTaken());
        }
        Stmt.Loop around = outermost;
        boolean wasCopy = isCopy;
        outermost = around == null ? loop : around;
        List<AbstractItem> left = List.of();
        for (List<AbstractItem> items = List.of(item); !items.isEmpty(); isCopy = true) {
            Fork fork = fork(loop.condition(), items);
            left = merge(left, fork.notTaken());
            items = run(loop.body(), fork.taken());
        }
        outermost = around;
        isCopy = wasCopy;
        return arrive(loop.label(), left);
    }

    /** Whether the loop is known to end, or known to go on past the limit. Runs only what decides that. */
    private boolean isCountable(Stmt.Loop loop, AbstractItem item) {
        List<Stmt> slice = counting.computeIfAbsent(loop.label(), _ -> {
            Set<Variable> counters = Stmts.reassigned(loop.body());
            counters.retainAll(
                    Stream.concat(Stmts.reads(loop), InductionVariable.step(loop).map(Stmt.Assign::target).stream())
                            .toList());
            return ControlSlice.cut(List.of(loop), stmt -> !Collections.disjoint(counters, Stmts.targets(stmt)));
        });
        if (slice.isEmpty()) {
            return false;
        }
        Rehearsal counter = new Rehearsal(EFFORT_TO_COUNT);
        List<Stmt> body = ((Stmt.Loop) slice.getFirst()).body();
        List<AbstractItem> items = List.of(item);
        try {
            for (int trips = 0; trips <= Limits.SIZE && !items.isEmpty(); trips++) {
                Fork fork = counter.fork(loop.condition(), items);
                if (trips > MOST_UNCERTAIN_TRIPS
                        && (!fork.decided() || loop.condition().equals(Exprs.TRUE))) {
                    return false;
                }
                items = counter.run(body, fork.taken());
            }
            return true;
        } catch (Abandoned _) {
            return false;
        }
    }

    @Override
    Interval evaluate(Expr expr, AbstractItem item) {
        long before = size;
        Interval value = super.evaluate(expr, item);
        if (value.isPoint() && !(expr instanceof Expr.Call)) {
            size = before;
        } else if (!expr.operands().isEmpty()) {
            size += isCopy ? 1 : 0;
        }
        return value;
    }

    private void grow(int amount) {
        size += isCopy ? amount : 0;
        if (size > Limits.SIZE && outermost != null) {
            throw new Abandoned();
        }
    }
}
