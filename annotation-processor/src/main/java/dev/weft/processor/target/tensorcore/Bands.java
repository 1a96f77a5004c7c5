package dev.weft.processor.target.tensorcore;

import dev.weft.processor.analysis.TaintAnalysis;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.TileUse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where some loads follow a group's x and others its y, has the groups that run together cover a patch, and not a long row.
 * They then find more of each other's tiles in the cache.
 */
final class Bands {
    private static final int HEIGHT = 16;

    private static final Expr X = Builtin.GROUP_ON_AXIS.on(0);
    private static final Expr Y = Builtin.GROUP_ON_AXIS.on(1);

    private Bands() {}

    /** Emits the new coordinates, and returns the statements that use them. */
    static List<Stmt> apply(List<Stmt> body, Emitter code, Pair pair) {
        TaintAnalysis byX = following(body, X);
        TaintAnalysis byY = following(body, Y);
        List<Stmt.Tile> loads = Stream.concat(TileUse.streamed(body).stream(), TileUse.besideProducts(body).stream())
                .toList();
        if (loads.stream()
                        .noneMatch(load -> byX.reaches(load.result().read())
                                && !byY.reaches(load.result().read()))
                || loads.stream()
                        .noneMatch(load -> byY.reaches(load.result().read())
                                && !byX.reaches(load.result().read()))) {
            return body;
        }
        Expr y = Y.toInt();
        Expr top = code.let("band", Emitter.and(y, -HEIGHT));
        Expr height = code.let(
                "height",
                Exprs.binary(Op.MIN, Builtin.GROUP_COUNT_ON_AXIS.on(1).toInt().minus(top), Exprs.ofInt(HEIGHT)));
        // A pair takes neighbouring places, and so still has one x.
        Expr rank = Exprs.select(pair.exists, pair.rank, Exprs.ofInt(0));
        Expr inRow = Exprs.select(pair.exists, X.toInt().times(2).plus(rank), X.toInt());
        Expr place = code.let(
                "place",
                y.minus(top)
                        .minus(rank)
                        .times(Builtin.GROUP_COUNT_ON_AXIS.on(0).toInt())
                        .plus(inRow));
        Expr newX = code.let("group_x", Exprs.binary(Op.DIVIDE, place, height));
        Expr newY = code.let("group_y", top.plus(place.minus(newX.times(height))));
        Map<Expr, Expr> moved = Map.of(X, newX.toLong(), Y, newY.toLong());
        return Stmts.rewriteExpressions(
                body, expr -> expr instanceof Expr.Query ? moved.getOrDefault(expr, expr) : expr);
    }

    private static TaintAnalysis following(List<Stmt> body, Expr coordinate) {
        return new TaintAnalysis(
                body, stmt -> Stmts.operands(stmt).stream().anyMatch(operand -> operand.has(coordinate::equals)));
    }
}
