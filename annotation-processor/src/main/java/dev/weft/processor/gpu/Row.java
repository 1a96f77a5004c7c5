package dev.weft.processor.gpu;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.List;
import java.util.Set;

/** The row of the range in which a thread runs several items. */
final class Row {
    static final Expr LENGTH = Builtin.RANGE_SIZE_ON_AXIS.on(0);

    /** What differs between the items of a row: the index, and the x coordinate. */
    static final Set<Expr> POSITIONS = Set.of(Builtin.ITEM_INDEX.query(), Builtin.ITEM_ON_AXIS.on(0));

    private final Variable start = Variable.value("row", Type.LONG);

    /** Comes before any {@link #position}. */
    Stmt find(Origin origin) {
        Expr plane = Builtin.RANGE_SIZE_ON_AXIS.on(1).times(Builtin.ITEM_ON_AXIS.on(2));
        Expr rowsBefore = plane.plus(Builtin.ITEM_ON_AXIS.on(1));
        return new Stmt.Assign(origin, start, LENGTH.times(rowsBefore));
    }

    /** One of the {@link #POSITIONS}, for the item at {@code x}. */
    Expr position(Expr query, Expr x) {
        return query.equals(Builtin.ITEM_INDEX.query()) ? start.read().plus(x) : x;
    }

    /** The statements as the item at {@code x} runs them. */
    List<Stmt> at(Expr x, List<Stmt> body) {
        return Stmts.rewriteExpressions(
                body, expr -> expr instanceof Expr.Query && POSITIONS.contains(expr) ? position(expr, x) : expr);
    }
}
