package dev.weft.processor.ir;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where control can go, by the same rules as Java's for reachable statements. Control goes on past a fault, because on
 * some targets the item does.
 */
public final class Flow {
    private Flow() {}

    /** Whether control can run off the end of a list in which every statement is reachable. */
    public static boolean completes(List<Stmt> body) {
        return body.isEmpty() || completes(body.getLast());
    }

    public static boolean completes(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Exit _, Stmt.Return _ -> false;
            case Stmt.If branch -> completes(branch.then()) || completes(branch.otherwise());
            case Stmt.Block block -> exits(block.body(), block.label()) || completes(block.body());
            case Stmt.Loop loop -> !loop.condition().equals(Exprs.TRUE) || exits(loop.body(), loop.label());
            default -> true;
        };
    }

    public static boolean exits(List<Stmt> body, Label label) {
        return Stmts.walk(body).anyMatch(stmt -> isExit(stmt, label));
    }

    public static boolean isExit(Stmt stmt, Label label) {
        return stmt instanceof Stmt.Exit exit && exit.label().equals(label);
    }

    /** The labels outside the list that it can jump to. */
    public static Set<Label> escapes(List<Stmt> body) {
        Set<Label> labels = new LinkedHashSet<>();
        Stmts.walk(body, Stmt.Exit.class).forEach(exit -> labels.add(exit.label()));
        Stmts.walk(body).forEach(stmt -> label(stmt).ifPresent(labels::remove));
        return labels;
    }

    /** The label of a block or a loop. */
    public static Optional<Label> label(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Block block -> Optional.of(block.label());
            case Stmt.Loop loop -> Optional.of(loop.label());
            default -> Optional.empty();
        };
    }
}
