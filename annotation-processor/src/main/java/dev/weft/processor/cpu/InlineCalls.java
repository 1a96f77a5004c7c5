package dev.weft.processor.cpu;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.opt.InlineRoutines;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies every routine but the cold ones into the kernel, where it runs in lanes under its caller's mask. */
final class InlineCalls {
    private InlineCalls() {}

    static List<Stmt> apply(List<Stmt> body) {
        return InlineRoutines.all(Routine.mapThroughCalls(body, InlineCalls::expose), InlineCalls::isInlined);
    }

    /** What {@link #apply} would give, in expressions. */
    static long size(List<Stmt> body) {
        Map<Routine, Long> sizes = new HashMap<>();
        for (Routine routine : Routine.calledBy(body)) {
            sizes.put(routine, isInlined(routine) ? size(routine.body(), sizes) : 0);
        }
        return size(body, sizes);
    }

    private static long size(List<Stmt> body, Map<Routine, Long> sizes) {
        return Stmts.expressions(body)
                .mapToLong(expr -> 1 + (expr instanceof Expr.Call call ? sizes.getOrDefault(call.routine(), 0L) : 0))
                .sum();
    }

    static boolean isCall(Expr expr) {
        return expr instanceof Expr.Call call && !call.routine().isIntrinsic();
    }

    private static boolean isInlined(Routine routine) {
        return !routine.isCold() && !routine.isIntrinsic();
    }

    /** Moves calls out of the places where no statement can stand. */
    private static List<Stmt> expose(List<Stmt> body) {
        return Stmts.rewrite(body, stmt -> {
            if (stmt instanceof Stmt.Loop loop && loop.condition().has(InlineCalls::isCall)) {
                Stmt exit = new Stmt.Exit(loop.origin(), loop.label());
                List<Stmt> test = expose(List.of(Stmts.when(loop.origin(), Exprs.not(loop.condition()), exit)));
                return List.of(loop.withCondition(Exprs.TRUE).withBody(Stmts.concat(test, loop.body())));
            }
            List<Stmt> result = new ArrayList<>();
            Stmt rest = Stmts.mapOperands(stmt, operand -> toBranches(operand, stmt.origin(), result));
            result.add(rest);
            return result;
        });
    }

    private static Expr toBranches(Expr expr, Origin origin, List<Stmt> ahead) {
        if (!(expr instanceof Expr.Select(Expr condition, Expr ifTrue, Expr ifFalse))
                || !(ifTrue.has(InlineCalls::isCall) || ifFalse.has(InlineCalls::isCall))) {
            return expr.mapOperands(operand -> toBranches(operand, origin, ahead));
        }
        Variable chosen = Variable.mutable("chosen", expr.type());
        Expr test = toBranches(condition, origin, ahead);
        ahead.add(new Stmt.If(
                origin,
                test,
                expose(List.of(new Stmt.Assign(origin, chosen, ifTrue))),
                expose(List.of(new Stmt.Assign(origin, chosen, ifFalse)))));
        return chosen.read();
    }
}
