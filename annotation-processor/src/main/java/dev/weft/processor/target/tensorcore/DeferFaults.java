package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A thread that faults in a lambda cannot leave, since tensor cores and barriers need it. So it notes the fault, skips the
 * rest of that element, and reports after the operation. A check then also costs no branch, and the loads after it overlap.
 */
final class DeferFaults {
    private final Origin origin;
    private final Set<Variable> own;

    /** The number of the check that failed, from 1. */
    private final Variable failed = Variable.mutable("failed", Type.INT);

    private final Variable value = Variable.mutable("culprit", Type.LONG);
    private final Variable limit = Variable.mutable("limit", Type.LONG);
    private final Variable ok = Variable.mutable("ok", Type.BOOLEAN);
    private final List<Stmt> reports = new ArrayList<>();

    private DeferFaults(Stmt.Tile tile) {
        origin = tile.origin();
        own = Stmts.assigned(tile.lambda());
        own.addAll(tile.parameters());
    }

    static List<Stmt> apply(List<Stmt> body) {
        return Stmts.rewrite(
                body,
                stmt -> stmt instanceof Stmt.Tile tile && Stmts.has(tile.lambda(), Stmt.Fault.class)
                        ? new DeferFaults(tile).around(tile)
                        : List.of(stmt));
    }

    private List<Stmt> around(Stmt.Tile tile) {
        List<Stmt> lambda = new ArrayList<>(List.of(set(ok, Exprs.TRUE)));
        tile.lambda().forEach(stmt -> lambda.addAll(guarded(stmt)));
        List<Stmt> all = new ArrayList<>();
        Stream.of(failed, value, limit).forEach(each -> all.add(set(each, Exprs.zero(each.type()))));
        all.add(tile.withLambda(lambda));
        all.addAll(reports);
        return all;
    }

    private List<Stmt> guarded(Stmt stmt) {
        Optional<Stmt.Fault> check = Stmts.check(stmt);
        if (check.isPresent()) {
            List<Stmt> steps = new ArrayList<>();
            Expr fails = Stmts.define(steps, origin, "fails", Exprs.and(ok.read(), safe(((Stmt.If) stmt).condition())));
            steps.addAll(note(check.get(), fails));
            return steps;
        }
        if (stmt instanceof Stmt.Assign || stmt instanceof Stmt.Return) {
            return List.of(Stmts.mapOperands(stmt, this::safe));
        }
        Label skipped = new Label("skip");
        List<Stmt> noting = Stmts.rewrite(
                List.of(stmt),
                inner -> inner instanceof Stmt.Fault fault
                        ? Stmts.concat(note(fault, Exprs.TRUE), List.of(new Stmt.Exit(origin, skipped)))
                        : List.of(inner));
        return List.of(Stmts.when(origin, ok.read(), new Stmt.Block(origin, skipped, noting)));
    }

    /** Only loads can do harm, since division does not trap. */
    private Expr safe(Expr whole) {
        return whole.rewrite(
                expr -> expr instanceof Expr.Load ? Exprs.select(ok.read(), expr, Exprs.zero(expr.type())) : expr);
    }

    private List<Stmt> note(Stmt.Fault fault, Expr fails) {
        int number = reports.size() + 1;
        List<Stmt> steps =
                new ArrayList<>(List.of(set(failed, Exprs.select(fails, Exprs.ofInt(number), failed.read()))));
        Stmt report = new Stmt.Fault(
                fault.origin(),
                fault.site(),
                fault.item(),
                kept(fault.value(), value, fails, steps),
                kept(fault.limit(), limit, fails, steps),
                true);
        reports.add(Stmts.when(fault.origin(), failed.read().is(Op.EQUAL, number), report));
        steps.add(set(ok, Exprs.and(ok.read(), Exprs.not(fails))));
        return steps;
    }

    /** What has the value after the operation. */
    private Expr kept(Expr expr, Variable place, Expr fails, List<Stmt> steps) {
        if (!Exprs.readsAny(expr, own) && !Exprs.hasLoad(expr)) {
            return expr;
        }
        steps.add(set(place, Exprs.select(fails, expr, place.read())));
        return place.read();
    }

    private Stmt set(Variable target, Expr to) {
        return new Stmt.Assign(origin, target, to);
    }
}
