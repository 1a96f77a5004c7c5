package dev.weft.processor.shortcut;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.Skeleton;
import dev.weft.processor.analysis.Steering;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Puts a loop that runs iterations in batches ahead of each loop that gains by it. */
final class Batches {
    private final Declarations declarations;
    private final Skeleton steering;
    private final boolean mayQuicken;
    private boolean hasBatched;

    private Batches(KernelIr kernel) {
        declarations = new Declarations(kernel.body(), _ -> true);
        steering = Steering.of(kernel.body(), Scope.SUB_GROUP).skeleton();
        mayQuicken = QuickArithmetic.suits(kernel);
    }

    /** Empty if no loop gains. */
    static Optional<List<Stmt>> apply(KernelIr kernel) {
        Batches pass = new Batches(kernel);
        List<Stmt> body = pass.list(kernel.body());
        return pass.hasBatched ? Optional.of(body) : Optional.empty();
    }

    private List<Stmt> list(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            List<Stmt> batches = stmt instanceof Stmt.Loop loop ? ahead(loop) : List.of();
            hasBatched |= !batches.isEmpty();
            result.addAll(batches);
            result.add(Stmts.mapBodies(stmt, this::list));
        }
        return result;
    }

    private List<Stmt> ahead(Stmt.Loop loop) {
        // Items leave the batches at different times, but must run together whatever leads them to the same barriers.
        if (steering.contains(loop)) {
            return List.of();
        }
        if (BatchLoads.gains(loop)) {
            return BatchLoads.ahead(loop, carried(loop));
        }
        return mayQuicken ? QuickArithmetic.ahead(loop, carried(loop)) : List.of();
    }

    /** The variables that carry a value out of an iteration. */
    private List<Variable> carried(Stmt.Loop loop) {
        Set<Variable> inner = declarations.within(loop.body());
        return Stmts.walk(loop.body(), Stmt.Assign.class)
                .map(Stmt.Assign::target)
                .distinct()
                .filter(variable -> !inner.contains(variable))
                .toList();
    }
}
