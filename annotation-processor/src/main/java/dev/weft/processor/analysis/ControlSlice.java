package dev.weft.processor.analysis;

import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The statements that decide whether some chosen ones run: the chosen ones, whatever is around them, and every jump
 * that could skip one. For the barriers of a kernel, this is what all items must go through together; all else is
 * straight runs that each item may take its own way through.
 */
public final class ControlSlice {
    private final Predicate<Stmt> chosen;
    private final Set<Stmt> members = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Label, Integer> depths = new HashMap<>();

    public ControlSlice(List<Stmt> body, Predicate<Stmt> chosen) {
        this.chosen = chosen;
        mark(body, 0, 0);
    }

    /** Of the operations that join at least this scope. */
    public static ControlSlice ofCollectives(List<Stmt> body, Scope scope) {
        return new ControlSlice(
                body,
                stmt -> stmt instanceof Stmt.Collective collective
                        && collective.scope().covers(scope));
    }

    /** Cuts the statements down to those wanted, and those that decide whether they run and on what whole numbers. */
    static List<Stmt> cut(List<Stmt> body, Predicate<Stmt> wanted) {
        return withOperands(body, wanted, read -> !read.type().isFloating()).keep(body);
    }

    /** Also chooses whatever assigns a variable that a member reads, if the variable is one to follow. */
    public static ControlSlice withOperands(List<Stmt> body, Predicate<Stmt> wanted, Predicate<Variable> followed) {
        List<Stmt> backwards = Stmts.walk(body).toList().reversed();
        Set<Variable> needed = new HashSet<>();
        Predicate<Stmt> feeds = stmt -> !Collections.disjoint(needed, Stmts.targets(stmt));
        while (true) {
            ControlSlice slice = new ControlSlice(body, wanted.or(feeds));
            int known = needed.size();
            for (Stmt stmt : backwards) {
                if (slice.contains(stmt) || feeds.test(stmt)) {
                    Stmts.reads(stmt).filter(followed).forEach(needed::add);
                }
            }
            if (needed.size() == known) {
                return slice;
            }
        }
    }

    /** Only the members. */
    public List<Stmt> keep(List<Stmt> body) {
        return body.stream()
                .filter(this::contains)
                .map(stmt -> Stmts.mapBodies(stmt, this::keep))
                .toList();
    }

    public boolean contains(Stmt stmt) {
        return members.contains(stmt);
    }

    public boolean isEmpty() {
        return members.isEmpty();
    }

    /** Rewrites a list as its members, one by one, and the longest runs between them. */
    public List<Stmt> split(List<Stmt> body, Function<Stmt, List<Stmt>> member, UnaryOperator<List<Stmt>> run) {
        List<Stmt> result = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= body.size(); i++) {
            if (i == body.size() || contains(body.get(i))) {
                if (start < i) {
                    result.addAll(run.apply(body.subList(start, i)));
                }
                if (i < body.size()) {
                    result.addAll(member.apply(body.get(i)));
                }
                start = i + 1;
            }
        }
        return result;
    }

    /** Goes backwards. Leaving any of the outermost {@code guarded} labels from here would skip a member. */
    private boolean mark(List<Stmt> body, int depth, int guarded) {
        boolean any = false;
        for (Stmt stmt : body.reversed()) {
            if (isMember(stmt, depth, any ? depth : guarded)) {
                members.add(stmt);
                any = true;
            }
        }
        return any;
    }

    private boolean isMember(Stmt stmt, int depth, int guarded) {
        Flow.label(stmt).ifPresent(label -> depths.put(label, depth + 1));
        return switch (stmt) {
            case Stmt.Exit exit -> depths.getOrDefault(exit.label(), Integer.MAX_VALUE) <= guarded;
            case Stmt.If branch -> {
                boolean then = mark(branch.then(), depth, guarded);
                yield mark(branch.otherwise(), depth, guarded) || then;
            }
            case Stmt.Block block -> mark(block.body(), depth + 1, guarded);
            // Leaving a loop from anywhere skips the members of its next iteration.
            case Stmt.Loop loop ->
                (contains(loop) || mark(loop.body(), depth + 1, guarded)) && mark(loop.body(), depth + 1, depth + 1);
            default -> chosen.test(stmt);
        };
    }
}
