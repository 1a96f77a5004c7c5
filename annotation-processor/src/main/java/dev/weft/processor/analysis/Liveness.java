package dev.weft.processor.analysis;

import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The variables that may still be read, at the places where control flow parts and joins. */
public final class Liveness {
    private final IdentityHashMap<Stmt, Set<Variable>> joins = new IdentityHashMap<>();
    private final IdentityHashMap<Stmt, Set<Variable>> elses = new IdentityHashMap<>();
    private final Map<Label, Set<Variable>> ends = new HashMap<>();
    private final Map<Label, Set<Variable>> loopHeads = new HashMap<>();

    public Liveness(List<Stmt> body) {
        before(body, Set.of());
    }

    /** Of a branch, a block or a loop. */
    public Set<Variable> after(Stmt stmt) {
        return Objects.requireNonNull(joins.get(stmt));
    }

    /** Where the condition has turned out false. */
    public Set<Variable> beforeElse(Stmt.If branch) {
        return Objects.requireNonNull(elses.get(branch));
    }

    private Set<Variable> before(List<Stmt> body, Set<Variable> after) {
        Set<Variable> live = new HashSet<>(after);
        for (Stmt stmt : body.reversed()) {
            if (!Stmts.bodies(stmt).isEmpty()) {
                joins.put(stmt, Set.copyOf(live));
                Flow.label(stmt).ifPresent(label -> ends.put(label, after(stmt)));
            }
            switch (stmt) {
                case Stmt.If branch -> {
                    elses.put(branch, before(branch.otherwise(), live));
                    live = before(branch.then(), live);
                    live.addAll(beforeElse(branch));
                }
                case Stmt.Loop loop -> live = new HashSet<>(head(loop));
                case Stmt.Block block -> live = before(block.body(), live);
                case Stmt.Exit exit -> live = new HashSet<>(ends.getOrDefault(exit.label(), Set.of()));
                default -> Stmts.targets(stmt).forEach(live::remove);
            }
            Stmts.reads(stmt).filter(read -> !read.isParameter()).forEach(live::add);
        }
        return live;
    }

    private Set<Variable> head(Stmt.Loop loop) {
        // Starting from what the last visit found keeps nested loops from multiplying the work.
        Set<Variable> head = loopHeads.computeIfAbsent(loop.label(), _ -> new HashSet<>());
        Stmts.reads(loop).forEach(head::add);
        if (!loop.condition().equals(Exprs.TRUE)) {
            head.addAll(after(loop));
        }
        while (head.addAll(before(loop.body(), head))) {}
        return head;
    }
}
