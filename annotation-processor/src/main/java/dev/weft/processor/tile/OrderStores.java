package dev.weft.processor.tile;

import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import java.util.List;

/** Puts barriers around each store, since other items may read or write the same elements, under any array's name. */
final class OrderStores {
    private OrderStores() {}

    static List<Stmt> apply(List<Stmt> body) {
        List<Stmt> ordered = Stmts.rewrite(
                body,
                stmt -> Stmts.is(TileOp.STORE, stmt) ? List.of(barrier(stmt), stmt, barrier(stmt)) : List.of(stmt));
        return withoutLastBarrier(ordered);
    }

    private static Stmt barrier(Stmt store) {
        return new Stmt.Barrier(store.origin(), "store", Scope.GROUP);
    }

    private static List<Stmt> withoutLastBarrier(List<Stmt> body) {
        if (body.isEmpty() || body.getLast() instanceof Stmt.Loop) {
            return body;
        }
        List<Stmt> rest = body.subList(0, body.size() - 1);
        return Stmts.isGroupBarrier(body.getLast())
                ? rest
                : Stmts.concat(rest, List.of(Stmts.mapBodies(body.getLast(), OrderStores::withoutLastBarrier)));
    }
}
