package dev.weft.processor.gpu;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.ControlSlice;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.TaintAnalysis;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Passing;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.legalize.FaultPolling;
import java.util.List;
import java.util.Set;

/**
 * For devices on which a faulted item cannot just stop, because the rest of its group would wait for it at a barrier.
 * The item skips everything but the {@link BarrierSlice} statements, which are made safe on any values. It thus stores
 * nothing more and leaves its own loops, yet meets every barrier. {@link FaultPolling} ends the loops that it shares.
 */
public final class ContainFaults {
    private final KernelIr kernel;
    private final ControlSlice essential;
    private final ControlSlice essentialToGroup;
    private final Variable ok = Variable.faultFlag();
    private final FaultPolling watch = new FaultPolling(ok);

    /** What other items did. A loop that it steers may never end once one of them has faulted. */
    private final TaintAnalysis hearsay;

    private boolean mayHaveFaulted;

    private ContainFaults(KernelIr kernel) {
        this.kernel = kernel;
        List<Stmt> body = kernel.body();
        essential = BarrierSlice.of(body, Scope.SUB_GROUP).slice();
        essentialToGroup = BarrierSlice.of(body, Scope.GROUP).slice();
        hearsay = hearsay(body);
    }

    static KernelIr apply(KernelIr kernel) {
        List<Stmt> body = kernel.body();
        if (ControlSlice.ofCollectives(body, Scope.SUB_GROUP).isEmpty() || !canStop(body)) {
            return kernel;
        }
        ContainFaults pass = new ContainFaults(kernel);
        Origin origin = body.getFirst().origin();
        List<Stmt> contained = pass.list(body);
        return kernel.withBody(Stmts.concat(
                Stmts.concat(List.of(new Stmt.Assign(origin, pass.ok, Exprs.TRUE)), pass.watch.start(origin)),
                contained));
    }

    /**
     * For devices whose barriers and shuffles do not wait for items that have ended. An item that faults just ends, unless
     * the others, lacking what it would have given them, might disagree on which collective operation comes next.
     */
    public static KernelIr whereItemsMayLeave(KernelIr kernel) {
        List<Stmt> body = kernel.body();
        ControlSlice meetings = ControlSlice.ofCollectives(body, Scope.SUB_GROUP);
        if (meetings.isEmpty() || !canStop(body)) {
            return kernel;
        }
        Set<Memory> written = MemoryUse.written(body);
        TaintAnalysis hearsay = hearsay(body);
        boolean mayDisagree = Stmts.walk(body)
                .filter(stmt -> meetings.contains(stmt) && !(stmt instanceof Stmt.Collective))
                .flatMap(stmt -> Stmts.operands(stmt).stream())
                .anyMatch(condition ->
                        hearsay.reaches(condition) || Exprs.loads(condition).anyMatch(written::contains));
        return mayDisagree ? apply(kernel) : kernel.withBody(watchLoops(body, meetings, hearsay));
    }

    private static List<Stmt> watchLoops(List<Stmt> body, ControlSlice meetings, TaintAnalysis hearsay) {
        return meetings.split(
                body,
                member -> List.of(Stmts.mapBodies(member, inner -> watchLoops(inner, meetings, hearsay))),
                run -> watched(run, hearsay));
    }

    private static List<Stmt> watched(List<Stmt> run, TaintAnalysis hearsay) {
        return Stmts.rewrite(
                run,
                stmt -> stmt instanceof Stmt.Loop loop && !loop.brief() && hearsay.steers(loop)
                        ? FaultPolling.byItem(loop)
                        : List.of(stmt));
    }

    private static TaintAnalysis hearsay(List<Stmt> body) {
        // Private arrays count as written, since they may hold copies.
        Set<Memory> written = MemoryUse.written(body);
        return new TaintAnalysis(
                body,
                stmt -> stmt instanceof Stmt.Collective || MemoryUse.read(stmt).anyMatch(written::contains));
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
        List<Stmt> watched = mayHaveFaulted ? watched(run, hearsay) : run;
        Stmt region = new Stmt.Block(origin, skipped, Stmts.rewrite(watched, stmt -> switch (stmt) {
            case Stmt.Fault fault ->
                Stmts.concat(
                        List.of(new Stmt.Fault(
                                fault.origin(), fault.site(), fault.item(), fault.value(), fault.limit(), true)),
                        giveUp(fault.origin(), skipped));
            case Stmt.Poll poll -> {
                Variable faulted = Variable.value("faulted", Type.BOOLEAN);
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
            return Stmts.rewriteExpressions(load.laneByLane(), this::safe);
        }
        mayHaveFaulted |= stmt instanceof Stmt.Loop loop && (!loop.brief() || canStop(loop.body()));
        Stmt result = Stmts.mapBodies(Stmts.mapOperands(stmt, operand -> operand.rewrite(this::safe)), this::list);
        if (result instanceof Stmt.Loop loop && !loop.brief()) {
            return essentialToGroup.contains(stmt) ? watch.byGroup(loop) : watch.bySubGroup(loop);
        }
        return List.of(result);
    }

    private Expr safe(Expr expr) {
        if (!(expr instanceof Expr.Load(Address address)) || address.memory().space() == Memory.Space.AGREED) {
            return expr;
        }
        Memory memory = address.memory();
        Expr index = address.index().toLong();
        int perElement = memory.elementBytes() / address.step();
        KernelAbi abi = kernel.fixedAbi();
        Passing passing = abi == null ? Passing.ALL : abi.passing();
        Expr limit = passing.loadingSpilled(memory.length()).times(perElement);
        Expr lowest = passing.loadingSpilled(
                kernel.argument(memory).map(Argument.Array::lowest).orElse(Exprs.ofLong(0)));
        Expr isSafe = Exprs.binary(Op.IN_BOUNDS, Exprs.binary(Op.SUBTRACT, index, lowest), limit);
        if (address.width() > 1) {
            Expr past = Exprs.binary(Op.AND, kernel.startOf(memory).plus(index), Exprs.ofLong(address.width() - 1));
            Expr isWhole = index.plus(address.width()).is(Op.LESS_OR_EQUAL, limit);
            isSafe = Exprs.and(isSafe, Exprs.and(past.is(Op.EQUAL, 0), isWhole));
        }
        return Exprs.select(isSafe, expr, Exprs.zero(expr.type()));
    }
}
