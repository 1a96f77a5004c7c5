package dev.weft.processor.tile;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The transpose of a load is a load through the transposed view. It is made beside the first, so it reads the same. */
final class FoldTransposes {
    private FoldTransposes() {}

    static List<Stmt> apply(List<Stmt> body) {
        Set<Variable> transposed = TileUse.all(body, TileOp.TRANSPOSE).stream()
                .map(each -> each.tile(0))
                .collect(Collectors.toSet());
        Map<Variable, Variable> twins = new HashMap<>();
        return CoalesceTiles.apply(Stmts.rewrite(body, stmt -> {
            if (!(stmt instanceof Stmt.Tile tile)) {
                return List.of(stmt);
            }
            if (tile.op() == TileOp.LOAD && !tile.result().isMutable() && transposed.contains(tile.result())) {
                Variable twin = Variable.value(tile.result().name(), tile.type().transposed());
                twins.put(tile.result(), twin);
                List<Expr> axes = new ArrayList<>(tile.operands());
                Collections.rotate(axes, axes.size() / 2);
                return List.of(tile, tile.with(twin, tile.address(), axes));
            }
            Variable twin = tile.op() == TileOp.TRANSPOSE ? twins.get(tile.tile(0)) : null;
            return List.of(twin == null ? tile : new Stmt.Assign(tile.origin(), tile.result(), twin.read()));
        }));
    }
}
