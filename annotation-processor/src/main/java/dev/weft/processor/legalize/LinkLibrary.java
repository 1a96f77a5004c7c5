package dev.weft.processor.legalize;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmts;
import java.util.function.Predicate;

/** Calls Weft's library for the remainders and functions of reals that a target has no instruction for. */
public final class LinkLibrary {
    private LinkLibrary() {}

    /** Returns the very kernel if it has none, so that targets go on sharing the passes that follow. */
    public static KernelIr apply(KernelIr kernel, Predicate<Expr.Apply> hasInstruction) {
        Predicate<Expr> isMissing = expr -> expr instanceof Expr.Apply apply
                && apply.type().isFloating()
                && (apply.op() == Op.REMAINDER || apply.op().is(Op.Trait.APPROXIMATE))
                && !hasInstruction.test(apply);
        if (Stmts.expressions(Routine.withCallees(kernel.body())).noneMatch(isMissing)) {
            return kernel;
        }
        return kernel.withBody(Routine.rewriteThroughCalls(
                kernel.body(),
                expr -> isMissing.test(expr) && expr instanceof Expr.Apply apply
                        ? new Expr.Call(kernel.library().function(apply.op(), apply.type()), apply.operands())
                        : expr));
    }
}
