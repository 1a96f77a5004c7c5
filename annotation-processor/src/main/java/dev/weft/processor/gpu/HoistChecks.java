package dev.weft.processor.gpu;

import dev.weft.processor.analysis.ControlSlice;
import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Splits a brief loop in two: one that only checks, and one that only works. A check between two loads keeps a GPU from
 * having both in flight. The same fault is found either way, and a launch that faults promises no output.
 */
final class HoistChecks {
    private HoistChecks() {}

    static List<Stmt> apply(List<Stmt> body) {
        return list(body, new Declarations(body, _ -> true));
    }

    private static List<Stmt> list(List<Stmt> body, Declarations declarations) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            List<Stmt> checks = stmt instanceof Stmt.Loop ? checksOf(List.of(stmt)) : List.of();
            if (stmt instanceof Stmt.Loop loop && !checks.isEmpty()) {
                result.addAll(onCopies(checks, declarations.within(loop.body())));
                result.addAll(Stmts.without(List.of(loop), Stmt.Fault.class::isInstance));
            } else {
                result.add(Stmts.mapBodies(stmt, inner -> list(inner, declarations)));
            }
        }
        return result;
    }

    /** The loop with only its faults and all that decides them, or nothing if that cannot run ahead of the rest. */
    private static List<Stmt> checksOf(List<Stmt> loop) {
        boolean plain = Stmts.walk(loop)
                .noneMatch(stmt -> stmt instanceof Stmt.Collective
                        || stmt instanceof Stmt.Print
                        || (stmt instanceof Stmt.Loop inner && !inner.brief()));
        if (!plain || !Flow.escapes(loop).isEmpty() || MemoryUse.read(loop).isEmpty()) {
            return List.of();
        }
        List<Stmt> checks = ControlSlice.withOperands(loop, Stmt.Fault.class::isInstance, _ -> true)
                .keep(loop);
        return MemoryUse.all(checks).isEmpty() ? checks : List.of();
    }

    /** The checks, on copies of the variables that they assign. The inner ones carry no value in. */
    private static List<Stmt> onCopies(List<Stmt> checks, Set<Variable> inner) {
        Map<Variable, Variable> copies = new HashMap<>();
        List<Stmt> start = new ArrayList<>();
        for (Variable old : Stmts.assigned(checks)) {
            Variable copy = old.another();
            copies.put(old, copy);
            if (old.isMutable() && !inner.contains(old)) {
                start.add(new Stmt.Assign(checks.getFirst().origin(), copy, old.read()));
            }
        }
        return Stmts.concat(start, Stmts.copy(checks, copies));
    }
}
