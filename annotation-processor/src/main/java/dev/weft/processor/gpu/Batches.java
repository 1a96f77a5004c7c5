package dev.weft.processor.gpu;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.ControlSlice;
import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Puts a loop that runs iterations in batches ahead of each loop that gains by it. */
final class Batches {
    private final Declarations declarations;
    private final Predicate<Stmt.Loop> gains;
    private final BiFunction<Stmt.Loop, List<Variable>, Stmt> batches;

    private Batches(List<Stmt> body, Predicate<Stmt.Loop> gains, BiFunction<Stmt.Loop, List<Variable>, Stmt> batches) {
        declarations = new Declarations(body, _ -> true);
        ControlSlice steering = BarrierSlice.of(body, Scope.SUB_GROUP).slice();
        // Items leave the batches at different times, but must run together whatever leads them to the same barriers.
        this.gains = loop -> !steering.contains(loop) && gains.test(loop);
        this.batches = batches;
    }

    /** Empty if no loop gains. {@code batches} is given the variables that carry a value out of an iteration. */
    static Optional<KernelIr> apply(
            KernelIr kernel, Predicate<Stmt.Loop> gains, BiFunction<Stmt.Loop, List<Variable>, Stmt> batches) {
        List<Stmt> body = kernel.body();
        return Stmts.walk(body, Stmt.Loop.class)
                .filter(gains)
                .findAny()
                .map(_ -> new Batches(body, gains, batches))
                .filter(pass -> Stmts.walk(body, Stmt.Loop.class).anyMatch(pass.gains))
                .map(pass -> kernel.withBody(pass.list(body)));
    }

    private List<Stmt> list(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Loop loop && gains.test(loop)) {
                Set<Variable> carried = Stmts.assigned(loop.body());
                carried.removeAll(declarations.within(loop.body()));
                result.add(batches.apply(loop, List.copyOf(carried)));
            }
            result.add(Stmts.mapBodies(stmt, this::list));
        }
        return result;
    }
}
