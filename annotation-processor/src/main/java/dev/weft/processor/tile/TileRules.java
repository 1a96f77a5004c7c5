package dev.weft.processor.tile;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A tile kernel's scalars belong to its whole group, and its lambdas run in any order, some more than once for an element. */
final class TileRules {
    private TileRules() {}

    static List<Stmt> check(List<Stmt> body) {
        Set<Memory> written = MemoryUse.written(body);
        Stmts.walk(body).filter(stmt -> !(stmt instanceof Stmt.Tile)).forEach(TileRules::requireNoGlobalWrite);
        TileUse.outsideLambdas(body)
                .forEach(stmt -> TileUse.scalarReads(stmt)
                        .filter(written::contains)
                        .findFirst()
                        .ifPresent(array -> {
                            throw new Refusal(
                                    stmt.origin(),
                                    "a tile kernel's scalars are worked out ahead of its stores, so they cannot come from "
                                            + array.name()
                                            + ", which it writes; load a tile of it, or read it in a lambda");
                        }));
        Declarations scopes = new Declarations(body, _ -> true);
        Set<Memory> outside =
                TileUse.outsideLambdas(body).flatMap(Stmts::memories).collect(Collectors.toSet());
        Stmts.walk(body, Stmt.Tile.class).forEach(tile -> {
            List<Stmt> lambda = tile.lambda();
            if (Stmts.has(lambda, Stmt.Tile.class)) {
                throw new Refusal(
                        tile.origin(),
                        "a tile's lambda runs for one element, and cannot work on tiles; do that before it, and use zip");
            }
            if (!scopes.carriedBy(lambda).isEmpty() || !Collections.disjoint(MemoryUse.written(lambda), outside)) {
                throw new Refusal(
                        tile.origin(),
                        "a tile's lambda may change nothing outside itself; return the result, and use reduceRows to gather results");
            }
        });
        return body;
    }

    private static void requireNoGlobalWrite(Stmt stmt) {
        if (!(stmt instanceof Stmt.LoadVector)
                && Stmts.address(stmt).filter(at -> at.memory().isGlobal()).isPresent()) {
            throw new Refusal(
                    stmt.origin(),
                    "a tile kernel has no single items to set elements or use atomics; store a tile, of 1 x 1 if need be");
        }
    }
}
