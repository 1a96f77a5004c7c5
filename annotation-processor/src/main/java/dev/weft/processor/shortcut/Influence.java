package dev.weft.processor.shortcut;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Follows some values through a loop's body of assignments and branches, and on into later iterations. */
final class Influence {
    private final Predicate<Expr> hasSource;
    private final Set<Variable> swayed = new HashSet<>();

    private Influence(List<Stmt> body, Predicate<Expr> hasSource) {
        this.hasSource = hasSource;
        int known;
        do {
            known = swayed.size();
            Stmts.walk(Stmts.walk(body).filter(this::isSwayed).toList(), Stmt.Assign.class)
                    .forEach(assign -> swayed.add(assign.target()));
        } while (swayed.size() > known);
    }

    /** Whether the values may decide where a load reads, or whether it does. */
    static boolean reachesALoad(List<Stmt> body, Predicate<Expr> hasSource) {
        Influence influence = new Influence(body, hasSource);
        return Stmts.walk(body, Stmt.If.class).anyMatch(influence::guardsALoad)
                || Stmts.expressions(body).anyMatch(influence::picksALoad);
    }

    private boolean guardsALoad(Stmt.If branch) {
        return isSwayed(branch)
                && !MemoryUse.read(Stmts.concat(branch.then(), branch.otherwise()))
                        .isEmpty();
    }

    private boolean picksALoad(Expr expr) {
        return switch (expr) {
            case Expr.Load load -> isSwayed(load.address().index());
            case Expr.Select select ->
                isSwayed(select.condition()) && (loads(select.ifTrue()) || loads(select.ifFalse()));
            default -> false;
        };
    }

    private static boolean loads(Expr expr) {
        return Exprs.loads(expr).findAny().isPresent();
    }

    private boolean isSwayed(Stmt stmt) {
        return Stmts.operands(stmt).stream().anyMatch(this::isSwayed);
    }

    private boolean isSwayed(Expr expr) {
        return hasSource.test(expr) || Exprs.reads(expr).anyMatch(swayed::contains);
    }
}
