package dev.weft.processor.analysis;

import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the loops whose end depends on what other items did, and so may never come once one of them has faulted. */
public final class Hearsay {
    private final Set<Memory> written;
    private final Set<Variable> heard = new HashSet<>();

    public Hearsay(List<Stmt> body) {
        written = MemoryUse.written(body);
        int known;
        do {
            known = heard.size();
            spread(body, false);
        } while (heard.size() > known);
    }

    /** Whether it decides when a loop or block is left, or which way a branch goes. */
    public boolean steers(Stmt stmt) {
        if (isUsedBy(stmt)) {
            return true;
        }
        return Flow.label(stmt).isPresent()
                && Stmts.walk(List.of(stmt))
                        .anyMatch(inner ->
                                isUsedBy(inner) && !Flow.escapes(List.of(inner)).isEmpty());
    }

    private void spread(List<Stmt> body, boolean steered) {
        for (Stmt stmt : body) {
            if (steered || isUsedBy(stmt) || stmt instanceof Stmt.Collective) {
                heard.addAll(Stmts.targets(stmt));
            }
            Stmts.bodies(stmt).forEach(inner -> spread(inner, steered || steers(stmt)));
        }
    }

    /** Private arrays count as written, since they may hold copies. */
    private boolean isUsedBy(Stmt stmt) {
        return Stmts.reads(stmt).anyMatch(heard::contains)
                || MemoryUse.read(stmt).anyMatch(written::contains);
    }
}
