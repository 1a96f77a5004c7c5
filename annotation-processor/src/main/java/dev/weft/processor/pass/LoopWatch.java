package dev.weft.processor.pass;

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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ends loops once some item has faulted, since the fault may have spoilt their conditions. Items that run a loop
 * together must leave it in the same iteration, so one looks now and then, and tells the others.
 */
final class LoopWatch {
    /** A power of two. A look is a trip to global memory. */
    private static final int TRIPS_BETWEEN_LOOKS = 64;

    private final Variable ok;
    private final Variable stopped = new Variable("stopped", Type.BOOLEAN, Variable.Kind.MUTABLE);
    private final List<Variable> groupCounters = new ArrayList<>();

    /** {@code ok} is the item's flag, which is cleared when it learns of a fault. */
    LoopWatch(Variable ok) {
        this.ok = ok;
    }

    /** What must run before any watched loop. */
    List<Stmt> start(Origin origin) {
        return Stream.concat(Stream.of(stopped).limit(groupCounters.size()), groupCounters.stream())
                .<Stmt>map(variable -> new Stmt.Assign(origin, variable, Exprs.zero(variable.type())))
                .toList();
    }

    /**
     * The news rides on a barrier that the loop has anyway, in two cells used by turns so that one barrier is enough.
     * It adds no barrier under a condition, which CPU drivers pay for by copying the rest of the kernel.
     */
    List<Stmt> byGroup(Stmt.Loop loop) {
        Origin origin = loop.origin();
        Variable trips = new Variable("trips", Type.INT, Variable.Kind.MUTABLE);
        groupCounters.add(trips);
        Memory cells = new Memory("fault_news", Memory.Space.AGREED, Primitive.BOOLEAN, 1, Exprs.ofLong(2), List.of());
        Address cell = new Address(cells, Primitive.BOOLEAN, Exprs.binary(Op.AND, trips.read(), Exprs.ofInt(1)));
        Variable faulted = new Variable("faulted", Type.BOOLEAN, Variable.Kind.VALUE);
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
        Expr isFirst = Exprs.binary(Op.EQUAL, Builtin.LOCAL_INDEX.query(), Exprs.ofInt(0));
        body.addAll(barrier, List.of(count(origin, trips), Stmts.when(origin, isFirst, look)));
        Expr condition = Exprs.and(Exprs.not(stopped.read()), loop.condition());
        return List.of(new Stmt.Loop(origin, loop.label(), condition, body, loop.unroll(), false));
    }

    /** A group barrier in the list itself, or -1. A jump past it leaves the loop, so every full iteration meets it. */
    private static int certainBarrier(List<Stmt> body) {
        return IntStream.range(0, body.size())
                .filter(i -> body.get(i) instanceof Stmt.Barrier barrier && barrier.scope() == Scope.GROUP)
                .findFirst()
                .orElse(-1);
    }

    List<Stmt> bySubGroup(Stmt.Loop loop) {
        Origin origin = loop.origin();
        Variable trips = new Variable("trips", Type.INT, Variable.Kind.MUTABLE);
        Variable faulted = new Variable("faulted", Type.BOOLEAN, Variable.Kind.VALUE);
        Variable lanes = new Variable("lanes", Type.LONG, Variable.Kind.VALUE);
        Stmt look = Stmts.when(
                origin,
                isDue(trips),
                new Stmt.Poll(origin, faulted),
                new Stmt.Ballot(origin, "ballot", lanes, faulted.read()),
                Stmts.when(
                        origin,
                        Exprs.binary(Op.NOT_EQUAL, lanes.read(), Exprs.ofLong(0)),
                        new Stmt.Assign(origin, ok, Exprs.FALSE),
                        new Stmt.Exit(origin, loop.label())));
        return List.of(
                new Stmt.Assign(origin, trips, Exprs.ofInt(0)),
                loop.withBody(Stmts.concat(List.of(count(origin, trips), look), loop.body())));
    }

    /** For a loop that an item runs alone. The poll is left for {@link ContainFaults} to act on. */
    static List<Stmt> byItem(Stmt.Loop loop) {
        Origin origin = loop.origin();
        Variable trips = new Variable("trips", Type.INT, Variable.Kind.MUTABLE);
        List<Stmt> look = List.of(count(origin, trips), Stmts.when(origin, isDue(trips), new Stmt.Poll(origin, null)));
        return List.of(new Stmt.Assign(origin, trips, Exprs.ofInt(0)), loop.withBody(Stmts.concat(look, loop.body())));
    }

    private static Stmt count(Origin origin, Variable trips) {
        Expr next = Exprs.binary(Op.ADD_EXACT, trips.read(), Exprs.ofInt(1));
        return new Stmt.Assign(origin, trips, Exprs.binary(Op.AND, next, Exprs.ofInt(TRIPS_BETWEEN_LOOKS - 1)));
    }

    private static Expr isDue(Variable trips) {
        return Exprs.binary(Op.EQUAL, trips.read(), Exprs.ofInt(0));
    }
}
