package dev.weft.processor.legalize;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.pass.Pass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives a target's own instructions the work of the library's routines that they can do. */
public final class UseInstructions {
    private UseInstructions() {}

    /**
     * The pass for one target.
     *
     * @param intrinsics by the name of the routine that each stands for
     * @param isAvailable a constant, or an intrinsic that is settled when the code is built for a device
     */
    public static Pass pass(Map<String, Routine> intrinsics, Expr isAvailable) {
        return Pass.optional("use-instructions", Pass.ofBody(body -> apply(body, intrinsics, isAvailable)));
    }

    private static List<Stmt> apply(List<Stmt> body, Map<String, Routine> intrinsics, Expr isAvailable) {
        Map<Routine, Routine> replaced = new HashMap<>();
        for (Routine routine : Routine.calledBy(body)) {
            Routine intrinsic = routine.isLibrary() ? intrinsics.get(routine.name()) : null;
            List<Stmt> called = replace(routine.body(), replaced);
            if (intrinsic != null) {
                replaced.put(
                        routine,
                        isAvailable.equals(Exprs.TRUE) ? intrinsic : preferring(intrinsic, isAvailable, routine));
            } else if (!called.equals(routine.body())) {
                replaced.put(routine, routine.withBody(called));
            }
        }
        return replace(body, replaced);
    }

    private static List<Stmt> replace(List<Stmt> body, Map<Routine, Routine> replaced) {
        return replaced.isEmpty()
                ? body
                : Stmts.rewriteExpressions(
                        body,
                        expr -> expr instanceof Expr.Call(Routine routine, List<Expr> operands)
                                ? new Expr.Call(replaced.getOrDefault(routine, routine), operands)
                                : expr);
    }

    private static Routine preferring(Routine intrinsic, Expr isAvailable, Routine routine) {
        Origin origin = routine.body().getFirst().origin();
        Expr result = new Expr.Call(
                intrinsic, routine.parameters().stream().map(Variable::read).toList());
        return routine.withBody(Stmts.concat(
                List.of(Stmts.when(origin, isAvailable, new Stmt.Return(origin, result))), routine.body()));
    }
}
