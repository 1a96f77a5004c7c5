package dev.weft.processor.analysis;

import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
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
public final class Skeleton {
    private final Predicate<Stmt> chosen;
    private final Set<Stmt> members = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Label, Integer> depths = new HashMap<>();

    public Skeleton(List<Stmt> body, Predicate<Stmt> chosen) {
        this.chosen = chosen;
        mark(body, 0, 0);
    }

    /** Of the operations that join at least this scope. */
    public static Skeleton ofCollectives(List<Stmt> body, Scope scope) {
        return new Skeleton(
                body,
                stmt -> stmt instanceof Stmt.Collective collective
                        && collective.scope().covers(scope));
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
