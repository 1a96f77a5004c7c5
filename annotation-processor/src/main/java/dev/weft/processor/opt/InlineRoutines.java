package dev.weft.processor.opt;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Copies the user's helpers into the kernel, so that passes treat code alike wherever it was written. */
public final class InlineRoutines {
    private final Predicate<Routine> isWanted;
    private long room;

    private InlineRoutines(Predicate<Routine> isWanted, long room) {
        this.isWanted = isWanted;
        this.room = room;
    }

    /** The copies may have so many expressions in all. */
    public static List<Stmt> apply(List<Stmt> body, int room) {
        return new InlineRoutines(routine -> !routine.isLibrary(), room).list(body);
    }

    /** Whoever wrote them, and however large they are. Calls in a loop's condition or a choice's arms stay. */
    public static List<Stmt> all(List<Stmt> body, Predicate<Routine> isWanted) {
        return new InlineRoutines(isWanted, Long.MAX_VALUE).list(body);
    }

    private List<Stmt> list(List<Stmt> body) {
        return Stmts.rewrite(body, stmt -> {
            List<Stmt> result = new ArrayList<>();
            // A loop's condition is evaluated again after its body.
            Stmt rest = stmt instanceof Stmt.Loop
                    ? stmt
                    : Stmts.mapOperands(
                            stmt, operand -> operand.rewriteStrict(expr -> inline(expr, stmt.origin(), result)));
            result.add(rest);
            return result;
        });
    }

    private Expr inline(Expr expr, Origin origin, List<Stmt> ahead) {
        if (!(expr instanceof Expr.Call(Routine routine, List<Expr> operands))
                || !isWanted.test(routine)
                || Stmts.size(routine.body()) > room) {
            return expr;
        }
        room -= Stmts.size(routine.body());
        Map<Variable, Variable> own = new HashMap<>();
        Stmts.reassigned(routine.body()).forEach(old -> own.put(old, old.another()));
        for (int i = 0; i < operands.size(); i++) {
            Variable parameter = routine.parameters().get(i);
            Variable argument = Variable.value(parameter.name(), parameter.type());
            own.put(parameter, argument);
            ahead.add(new Stmt.Assign(origin, argument, operands.get(i)));
        }
        List<Stmt> copy = list(Stmts.duplicate(routine.body(), own));
        if (Stmts.walk(copy, Stmt.Return.class).count() == 1 && copy.getLast() instanceof Stmt.Return last) {
            ahead.addAll(copy.subList(0, copy.size() - 1));
            return Stmts.hold(ahead, last.origin(), "result", last.value());
        }
        Variable result = Variable.mutable("result", routine.result());
        Label end = new Label("returned");
        ahead.add(new Stmt.Block(
                origin,
                end,
                Stmts.rewrite(
                        copy,
                        stmt -> stmt instanceof Stmt.Return(Origin at, Expr value)
                                ? List.of(new Stmt.Assign(at, result, value), new Stmt.Exit(at, end))
                                : List.of(stmt))));
        return result.read();
    }
}
