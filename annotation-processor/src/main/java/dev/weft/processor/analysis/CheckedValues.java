package dev.weft.processor.analysis;

import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Where the values that checks test come from. */
public final class CheckedValues {
    private CheckedValues() {}

    /** For each site, the names of the arrays whose elements flow into the branches just around its faults. */
    public static Map<FaultSite, Set<String>> loadedFrom(List<Stmt> body) {
        Map<Variable, List<Stmt>> assignments = Stmts.assignments(body);
        Map<FaultSite, Set<String>> arrays = new HashMap<>();
        Stmts.walk(body, Stmt.If.class).forEach(branch -> {
            for (Stmt inside : Stmts.concat(branch.then(), branch.otherwise())) {
                if (inside instanceof Stmt.Fault fault) {
                    collect(branch, assignments, arrays.computeIfAbsent(fault.site(), _ -> new TreeSet<>()));
                }
            }
        });
        return arrays;
    }

    private static void collect(Stmt branch, Map<Variable, List<Stmt>> assignments, Set<String> arrays) {
        Set<Variable> seen = new HashSet<>();
        Deque<Stmt> pending = new ArrayDeque<>(List.of(branch));
        while (!pending.isEmpty()) {
            Stmt next = pending.remove();
            List<String> loaded = Stmts.memories(next).map(Memory::name).toList();
            arrays.addAll(loaded);
            // What picked the loaded element is another check's concern.
            if (loaded.isEmpty()) {
                Stmts.reads(next)
                        .filter(seen::add)
                        .forEach(variable -> pending.addAll(assignments.getOrDefault(variable, List.of())));
            }
        }
    }
}
