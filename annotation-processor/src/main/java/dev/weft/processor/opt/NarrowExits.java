package dev.weft.processor.opt;

import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.List;

/**
 * Where a list ends by leaving some label, sends its other jumps to that label to its own end instead. They then skip
 * no barrier that the last jump would not, so items need not agree on them.
 */
public final class NarrowExits {
    private NarrowExits() {}

    public static List<Stmt> apply(List<Stmt> body) {
        List<Stmt> list = body.stream()
                .map(stmt -> Stmts.mapBodies(stmt, NarrowExits::apply))
                .toList();
        if (list.isEmpty() || !(list.getLast() instanceof Stmt.Exit last)) {
            return list;
        }
        List<Stmt> before = list.subList(0, list.size() - 1);
        if (!Flow.exits(before, last.label())) {
            return list;
        }
        Label end = new Label("done");
        return List.of(new Stmt.Block(last.origin(), end, Stmts.retarget(before, last.label(), end)), last);
    }
}
