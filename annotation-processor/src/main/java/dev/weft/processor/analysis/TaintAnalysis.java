package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Follows what some statements give through assignments and through control, and on into later iterations. */
public final class TaintAnalysis {
    private final Predicate<Stmt> isSource;
    private final Set<Variable> tainted = new HashSet<>();

    public TaintAnalysis(List<Stmt> body, Predicate<Stmt> isSource) {
        this.isSource = isSource;
        int known;
        do {
            known = tainted.size();
            spread(body, false);
        } while (tainted.size() > known);
    }

    /** Whether the expression reads a tainted variable. */
    public boolean reaches(Expr expr) {
        return Exprs.readsAny(expr, tainted);
    }

    /** Whether taint decides when a loop or block is left, or which way a branch goes. */
    public boolean steers(Stmt stmt) {
        return reaches(stmt)
                || (Flow.label(stmt).isPresent()
                        && Stmts.walk(List.of(stmt))
                                .anyMatch(inner -> reaches(inner)
                                        && !Flow.escapes(List.of(inner)).isEmpty()));
    }

    private boolean reaches(Stmt stmt) {
        return isSource.test(stmt) || Stmts.operands(stmt).stream().anyMatch(this::reaches);
    }

    private void spread(List<Stmt> body, boolean steered) {
        for (Stmt stmt : body) {
            if (steered || reaches(stmt)) {
                tainted.addAll(Stmts.targets(stmt));
            }
            Stmts.bodies(stmt).forEach(inner -> spread(inner, steered || steers(stmt)));
        }
    }
}
