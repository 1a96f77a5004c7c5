package dev.weft.processor.opt;

import dev.weft.processor.analysis.KnownBits;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.List;

/** Drops the alignment checks of indices that are multiples of a power of two by construction. */
final class ProveAlignment {
    private ProveAlignment() {}

    static List<Stmt> apply(List<Stmt> body) {
        KnownBits zeros = new KnownBits(body);
        return Stmts.rewriteExpressions(
                body,
                expr -> expr instanceof Expr.Apply apply
                                && apply.op() == Op.AND
                                && apply.type().isInteger()
                                && apply.second() instanceof Expr.Constant mask
                                && zeros.clears(apply.first(), mask)
                        ? Exprs.zero(apply.type())
                        : expr);
    }
}
