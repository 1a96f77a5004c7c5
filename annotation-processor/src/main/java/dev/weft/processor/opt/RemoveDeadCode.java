package dev.weft.processor.opt;

import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Drops assignments that nothing needs. Lowering leaves many: the unused components of records and views. */
public final class RemoveDeadCode {
    private RemoveDeadCode() {}

    public static List<Stmt> apply(List<Stmt> body) {
        Map<Variable, List<Stmt>> assignments = Stmts.assignments(body);
        Deque<Stmt> pending = new ArrayDeque<>();
        Stmts.walk(body).filter(stmt -> !onlyComputes(stmt)).forEach(pending::add);
        Set<Variable> needed = new HashSet<>();
        while (!pending.isEmpty()) {
            Stmts.visitReads(pending.remove(), variable -> {
                if (needed.add(variable)) {
                    pending.addAll(assignments.getOrDefault(variable, List.of()));
                }
            });
        }
        return Stmts.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Assign assign when !needed.contains(assign.target()) -> List.of();
            case Stmt.Tile tile when onlyComputes(tile) && !needed.contains(tile.target()) -> List.of();
            case Stmt.Atomic s
            when !needed.contains(s.target()) ->
                List.of(new Stmt.Atomic(s.origin(), null, s.op(), s.address(), s.operands()));
            default -> List.of(stmt);
        });
    }

    private static boolean onlyComputes(Stmt stmt) {
        return stmt instanceof Stmt.Assign
                || (stmt instanceof Stmt.Tile tile
                        && tile.target() != null
                        && !Stmts.has(tile.lambda(), Stmt.Fault.class));
    }
}
