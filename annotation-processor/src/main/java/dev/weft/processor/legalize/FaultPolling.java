package dev.weft.processor.legalize;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.pass.Pass;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ends loops once some item has faulted, since that item will never answer, and the fault may have spoilt their conditions.
 * Items that run a loop together must leave it in the same iteration, so one looks now and then, and tells the others.
 */
public final class FaultPolling {
    /** Polls at each turn of a loop that may be waiting for another item. Every target needs this. */
    public static final Pass IN_WAITS = Pass.required("poll-for-faults", Pass.ofBody(FaultPolling::inWaits));

    /** A power of two. A look is a trip to global memory. */
    private static final int TRIPS_BETWEEN_LOOKS = 64;

    private final Variable ok;
    private final Variable stopped = Variable.mutable("stopped", Type.BOOLEAN);
    private final List<Variable> groupCounters = new ArrayList<>();

    /** {@code ok} is the item's flag, which is cleared when it learns of a fault. */
    public FaultPolling(Variable ok) {
        this.ok = ok;
    }

    private static List<Stmt> inWaits(List<Stmt> body) {
        return !Stmts.has(body, Stmt.Fault.class)
                ? body
                : Stmts.map(
                        body,
                        stmt -> stmt instanceof Stmt.Loop loop && mayWait(loop)
                                ? loop.withBody(Stmts.concat(List.of(new Stmt.Poll(loop.origin(), null)), loop.body()))
                                : stmt);
    }

    /** Whether it may go on until another item has done something. */
    public static boolean mayWait(Stmt.Loop loop) {
        return !loop.brief() && Stmts.walk(loop.body(), Stmt.Atomic.class).anyMatch(atomic -> atomic.target() != null);
    }

    /** What must run before any watched loop. */
    public List<Stmt> start(Origin origin) {
        return Stream.concat(Stream.of(stopped).limit(groupCounters.size()), groupCounters.stream())
                .<Stmt>map(variable -> new Stmt.Assign(origin, variable, Exprs.zero(variable.type())))
                .toList();
    }

    /**
     * The news rides on a barrier that the loop has anyway, in two cells used by turns so that one barrier is enough.
     * It adds no barrier under a condition, which CPU drivers pay for by copying the rest of the kernel.
     */
    public List<Stmt> byGroup(Stmt.Loop loop) {
        Origin origin = loop.origin();
        Variable trips = Variable.mutable("trips", Type.INT);
        groupCounters.add(trips);
        Memory cells = Memory.of("fault_news", Memory.Space.AGREED, Primitive.BOOLEAN, Exprs.ofLong(2));
        Address cell = new Address(cells, Primitive.BOOLEAN, Exprs.binary(Op.AND, trips.read(), Exprs.ofInt(1)));
        Variable faulted = Variable.value("faulted", Type.BOOLEAN);
        Stmt look = new Stmt.If(
                origin,
                isDue(trips),
                List.of(new Stmt.Poll(origin, faulted), new Stmt.Store(origin, cell, faulted.read())),
                List.of(new Stmt.Store(origin, cell, Exprs.FALSE)));

        List<Stmt> body = new ArrayList<>(loop.body());
        int barrier = certainBarrier(body);
        if (barrier < 0) {
            barrier = 0;
            body.addFirst(new Stmt.Barrier(origin, "barrier", Scope.GROUP));
        }
        body.addAll(
                barrier + 1,
                List.of(
                        new Stmt.Assign(origin, stopped, Exprs.binary(Op.OR, stopped.read(), new Expr.Load(cell))),
                        new Stmt.Assign(origin, ok, Exprs.binary(Op.AND, ok.read(), Exprs.not(stopped.read())))));
        Expr isFirst = Builtin.LOCAL_INDEX.query().is(Op.EQUAL, 0);
        body.addAll(barrier, List.of(count(origin, trips), Stmts.when(origin, isFirst, look)));
        Expr condition = Exprs.and(Exprs.not(stopped.read()), loop.condition());
        return List.of(new Stmt.Loop(origin, loop.label(), condition, body, loop.hint(), false));
    }

    /** A group barrier in the list itself, or -1. A jump past it leaves the loop, so every full iteration meets it. */
    private static int certainBarrier(List<Stmt> body) {
        return IntStream.range(0, body.size())
                .filter(i -> Stmts.isGroupBarrier(body.get(i)))
                .findFirst()
                .orElse(-1);
    }

    public List<Stmt> bySubGroup(Stmt.Loop loop) {
        Origin origin = loop.origin();
        Variable trips = Variable.mutable("trips", Type.INT);
        Variable faulted = Variable.value("faulted", Type.BOOLEAN);
        Variable lanes = Variable.value("lanes", Type.LONG);
        Stmt look = Stmts.when(
                origin,
                isDue(trips),
                new Stmt.Poll(origin, faulted),
                new Stmt.Ballot(origin, "ballot", lanes, faulted.read()),
                Stmts.when(
                        origin,
                        lanes.read().is(Op.NOT_EQUAL, 0),
                        new Stmt.Assign(origin, ok, Exprs.FALSE),
                        new Stmt.Exit(origin, loop.label())));
        return List.of(
                new Stmt.Assign(origin, trips, Exprs.ofInt(0)),
                loop.withBody(Stmts.concat(List.of(count(origin, trips), look), loop.body())));
    }

    /** For a loop that an item runs alone. The poll ends the item, unless {@code ContainFaults} has it go on. */
    public static List<Stmt> byItem(Stmt.Loop loop) {
        Origin origin = loop.origin();
        Variable trips = Variable.mutable("trips", Type.INT);
        List<Stmt> look = List.of(count(origin, trips), Stmts.when(origin, isDue(trips), new Stmt.Poll(origin, null)));
        return List.of(new Stmt.Assign(origin, trips, Exprs.ofInt(0)), loop.withBody(Stmts.concat(look, loop.body())));
    }

    private static Stmt count(Origin origin, Variable trips) {
        Expr next = trips.read().plus(1);
        return new Stmt.Assign(origin, trips, Exprs.binary(Op.AND, next, Exprs.ofInt(TRIPS_BETWEEN_LOOKS - 1)));
    }

    private static Expr isDue(Variable trips) {
        return trips.read().is(Op.EQUAL, 0);
    }
}
