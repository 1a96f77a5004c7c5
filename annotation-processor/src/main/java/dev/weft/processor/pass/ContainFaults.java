package dev.weft.processor.pass;

import dev.weft.processor.analysis.Steering;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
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
import dev.weft.processor.model.Primitive;
import java.util.List;

/**
 * For devices on which a faulted item cannot just stop, because the rest of its group would wait for it at a barrier.
 * The item skips everything but the {@link Steering} statements, which are made safe on any values. It thus stores
 * nothing more and leaves its own loops, yet meets every barrier. Loops that the group runs together look for a fault
 * now and then, in case one has spoilt their condition.
 */
public final class ContainFaults {
    /** A power of two. A look costs two barriers, which this spreads thin. */
    private static final int TRIPS_BETWEEN_LOOKS = 64;

    private final Steering steering;
    private final Variable ok = new Variable("ok", Type.BOOLEAN, Variable.Kind.MUTABLE);
    private final Label end = new Label("end");
    private final Memory verdict =
            new Memory("group_faulted", Memory.Space.AGREED, Primitive.BOOLEAN, 1, Exprs.ofLong(1), List.of());
    private boolean mayHaveFaulted;

    private ContainFaults(Steering steering) {
        this.steering = steering;
    }

    public static List<Stmt> apply(List<Stmt> body) {
        Steering steering = Steering.of(body);
        if (steering.skeleton().isEmpty() || !canStop(body)) {
            return body;
        }
        ContainFaults pass = new ContainFaults(steering);
        Origin origin = body.getFirst().origin();
        return List.of(new Stmt.Assign(origin, pass.ok, Exprs.TRUE), new Stmt.Block(origin, pass.end, pass.list(body)));
    }

    private static boolean canStop(List<Stmt> body) {
        return Stmts.walk(body).anyMatch(stmt -> stmt instanceof Stmt.Fault || stmt instanceof Stmt.Poll);
    }

    private List<Stmt> list(List<Stmt> body) {
        return steering.skeleton().split(body, this::essential, this::skippable);
    }

    private List<Stmt> skippable(List<Stmt> run) {
        Origin origin = run.getFirst().origin();
        Label skipped = new Label("skip");
        Stmt region = new Stmt.Block(origin, skipped, Stmts.rewrite(run, stmt -> switch (stmt) {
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
        return result instanceof Stmt.Loop loop && !loop.brief()
                ? watched(loop, steering.uniformity().of(stmt))
                : List.of(result);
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

    private List<Stmt> watched(Stmt.Loop loop, Scope scope) {
        Origin origin = loop.origin();
        Variable trips = new Variable("trips", Type.INT, Variable.Kind.MUTABLE);
        Expr due = Exprs.binary(
                Op.EQUAL, Exprs.binary(Op.AND, trips.read(), Exprs.ofInt(TRIPS_BETWEEN_LOOKS - 1)), Exprs.ofInt(0));
        List<Stmt> look = List.of(
                new Stmt.Assign(origin, trips, Exprs.binary(Op.ADD, trips.read(), Exprs.ofInt(1))),
                new Stmt.If(origin, due, scope == Scope.GROUP ? groupLook(origin) : subGroupLook(loop), List.of()));
        return List.of(new Stmt.Assign(origin, trips, Exprs.ofInt(0)), loop.withBody(Stmts.concat(look, loop.body())));
    }

    private List<Stmt> groupLook(Origin origin) {
        Variable faulted = new Variable("faulted", Type.BOOLEAN, Variable.Kind.VALUE);
        Address cell = new Address(verdict, Primitive.BOOLEAN, Exprs.ofInt(0));
        return List.of(
                new Stmt.Barrier(origin, "barrier", Scope.GROUP),
                Stmts.when(
                        origin,
                        Exprs.binary(Op.EQUAL, Builtin.LOCAL_INDEX.query(), Exprs.ofInt(0)),
                        new Stmt.Poll(origin, faulted),
                        new Stmt.Store(origin, cell, faulted.read())),
                new Stmt.Barrier(origin, "barrier", Scope.GROUP),
                Stmts.when(origin, new Expr.Load(cell), new Stmt.Exit(origin, end)));
    }

    /** The group's barriers may still lie ahead, so the sub-group leaves only this loop. */
    private List<Stmt> subGroupLook(Stmt.Loop loop) {
        Origin origin = loop.origin();
        Variable faulted = new Variable("faulted", Type.BOOLEAN, Variable.Kind.VALUE);
        Variable lanes = new Variable("lanes", Type.LONG, Variable.Kind.VALUE);
        return List.of(
                new Stmt.Poll(origin, faulted),
                new Stmt.Ballot(origin, "ballot", lanes, faulted.read()),
                new Stmt.If(
                        origin,
                        Exprs.binary(Op.NOT_EQUAL, lanes.read(), Exprs.ofLong(0)),
                        giveUp(origin, loop.label()),
                        List.of()));
    }
}
