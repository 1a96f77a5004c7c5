package dev.weft.processor.pass;

import dev.weft.processor.analysis.Hearsay;
import dev.weft.processor.analysis.Skeleton;
import dev.weft.processor.analysis.Steering;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.List;

/**
 * For devices on which a faulted item cannot just stop, because the rest of its group would wait for it at a barrier.
 * The item skips everything but the {@link Steering} statements, which are made safe on any values. It thus stores
 * nothing more and leaves its own loops, yet meets every barrier. A {@link LoopWatch} ends the loops that it shares.
 */
final class ContainFaults {
    private final Skeleton essential;
    private final Skeleton essentialToGroup;
    private final Variable ok = Variable.faultFlag();
    private final LoopWatch watch = new LoopWatch(ok);
    private final Hearsay hearsay;
    private boolean mayHaveFaulted;

    private ContainFaults(List<Stmt> body) {
        essential = Steering.of(body, Scope.SUB_GROUP).skeleton();
        essentialToGroup = Steering.of(body, Scope.GROUP).skeleton();
        hearsay = new Hearsay(body);
    }

    static List<Stmt> apply(List<Stmt> body) {
        if (Skeleton.ofCollectives(body, Scope.SUB_GROUP).isEmpty() || !canStop(body)) {
            return body;
        }
        ContainFaults pass = new ContainFaults(body);
        Origin origin = body.getFirst().origin();
        List<Stmt> contained = pass.list(body);
        return Stmts.concat(
                Stmts.concat(List.of(new Stmt.Assign(origin, pass.ok, Exprs.TRUE)), pass.watch.start(origin)),
                contained);
    }

    private static boolean canStop(List<Stmt> body) {
        return Stmts.walk(body).anyMatch(stmt -> stmt instanceof Stmt.Fault || stmt instanceof Stmt.Poll);
    }

    private List<Stmt> list(List<Stmt> body) {
        return essential.split(body, this::essential, this::skippable);
    }

    private List<Stmt> skippable(List<Stmt> run) {
        Origin origin = run.getFirst().origin();
        Label skipped = new Label("skip");
        List<Stmt> watched = Stmts.rewrite(
                run,
                stmt -> stmt instanceof Stmt.Loop loop && mayHaveFaulted && !loop.brief() && hearsay.steers(loop)
                        ? LoopWatch.byItem(loop)
                        : List.of(stmt));
        Stmt region = new Stmt.Block(origin, skipped, Stmts.rewrite(watched, stmt -> switch (stmt) {
            case Stmt.Fault fault ->
                Stmts.concat(
                        List.of(new Stmt.Fault(
                                fault.origin(), fault.site(), fault.item(), fault.value(), fault.limit(), true)),
                        giveUp(fault.origin(), skipped));
            case Stmt.Poll poll -> {
                Variable faulted = new Variable("faulted", Type.BOOLEAN, Variable.Kind.VALUE);
                yield List.of(
                        new Stmt.Poll(poll.origin(), faulted),
                        new Stmt.If(poll.origin(), faulted.read(), giveUp(poll.origin(), skipped), List.of()));
            }
            default -> List.of(stmt);
        }));
        Stmt guarded = mayHaveFaulted ? Stmts.when(origin, ok.read(), region) : region;
        mayHaveFaulted |= canStop(run);
        return List.of(guarded);
    }

    private List<Stmt> giveUp(Origin origin, Label label) {
        return List.of(new Stmt.Assign(origin, ok, Exprs.FALSE), new Stmt.Exit(origin, label));
    }

    private List<Stmt> essential(Stmt stmt) {
        if (stmt instanceof Stmt.LoadVector load) {
            return Stmts.rewriteExpressions(load.laneByLane(), ContainFaults::safe);
        }
        mayHaveFaulted |= stmt instanceof Stmt.Loop loop && (!loop.brief() || canStop(loop.body()));
        Stmt result =
                Stmts.mapBodies(Stmts.mapOperands(stmt, operand -> operand.rewrite(ContainFaults::safe)), this::list);
        if (result instanceof Stmt.Loop loop && !loop.brief()) {
            return essentialToGroup.contains(stmt) ? watch.byGroup(loop) : watch.bySubGroup(loop);
        }
        return List.of(result);
    }

    private static Expr safe(Expr expr) {
        if (!(expr instanceof Expr.Load(Address address)) || address.memory().space() == Memory.Space.AGREED) {
            return expr;
        }
        Memory memory = address.memory();
        Expr perElement = Exprs.ofLong(memory.elementBytes() / address.element().bytes());
        Expr limit = Exprs.binary(Op.MULTIPLY_EXACT, memory.length(), perElement);
        Expr inBounds = Exprs.binary(Op.IN_BOUNDS, Exprs.convert(Type.LONG, address.index()), limit);
        return Exprs.select(inBounds, expr, Exprs.zero(expr.type()));
    }
}
