package dev.weft.processor.pass;

import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Drops assignments that nothing needs. Lowering leaves many: the unused components of records and views. */
final class RemoveDeadCode {
    private RemoveDeadCode() {}

    static List<Stmt> apply(List<Stmt> body) {
        Map<Variable, List<Stmt>> assignments = new HashMap<>();
        Deque<Stmt> pending = new ArrayDeque<>();
        Stmts.walk(body).forEach(stmt -> {
            if (stmt instanceof Stmt.Assign assign) {
                assignments
                        .computeIfAbsent(assign.target(), _ -> new ArrayList<>())
                        .add(assign);
            } else if (!(stmt instanceof Stmt.Agree)) {
                pending.add(stmt);
            }
        });
        Set<Variable> needed = new HashSet<>();
        while (!pending.isEmpty()) {
            Stmts.reads(pending.remove())
                    .filter(needed::add)
                    .forEach(variable -> pending.addAll(assignments.getOrDefault(variable, List.of())));
        }
        return Stmts.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Assign assign when !needed.contains(assign.target()) -> List.of();
            // The uniformity rule has been checked by now.
            case Stmt.Agree _ -> List.of();
            case Stmt.Atomic atomic
            when !needed.contains(atomic.target()) ->
                List.of(new Stmt.Atomic(atomic.origin(), null, atomic.op(), atomic.address(), atomic.operands()));
            default -> List.of(stmt);
        });
    }
}
