package dev.weft.processor.pass;

import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.List;

/** Lets a loop that may be waiting for another item give up when some item has faulted, and so will never answer. */
public final class PollForFaults {
    private PollForFaults() {}

    public static List<Stmt> apply(List<Stmt> body) {
        if (Stmts.walk(body, Stmt.Fault.class).findAny().isEmpty()) {
            return body;
        }
        return Stmts.rewrite(
                body,
                stmt -> List.of(
                        stmt instanceof Stmt.Loop loop && mayWait(loop)
                                ? loop.withBody(Stmts.concat(List.of(new Stmt.Poll(loop.origin(), null)), loop.body()))
                                : stmt));
    }

    private static boolean mayWait(Stmt.Loop loop) {
        return !loop.brief() && Stmts.walk(loop.body(), Stmt.Atomic.class).anyMatch(atomic -> atomic.target() != null);
    }
}
