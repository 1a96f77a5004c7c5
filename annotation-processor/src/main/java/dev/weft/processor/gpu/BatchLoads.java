package dev.weft.processor.gpu;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lets a GPU keep the loads of several iterations in flight, in a small loop whose checks depend on what it loads, such
 * as a sparse matrix's row, or which counts what it loads in local memory, as a histogram does. A check that may leave
 * the loop, or an atomic, would make each load wait for the one before.
 *
 * <p>A new loop goes first, and runs the iterations in batches with no branch. A load whose check has failed, or whose
 * iteration is past the end, is speculated. A batch counts, and makes its atomics, only if all its checks
 * passed. Otherwise the loop as written takes over where the batch began, and reports the fault.
 */
final class BatchLoads {

    private final Stmt.Loop loop;
    private final Origin origin;
    private final int iterations;

    /** Whether every check of the batch has passed so far. */
    private final Variable passed = Variable.mutable("passed", Type.BOOLEAN);

    /** Whether the iteration is before the end, and its own checks have passed so far. */
    private final Variable safe = Variable.mutable("safe", Type.BOOLEAN);

    /** The batch's copy of each variable that carries a value out of an iteration. */
    private final Map<Variable, Variable> inBatch = new LinkedHashMap<>();

    /** An iteration's copy of each variable that the loop assigns. */
    private final Map<Variable, Variable> inIteration = new HashMap<>();

    private final List<DeferredStore> held = new ArrayList<>();

    private BatchLoads(Stmt.Loop loop, List<Variable> carried, int iterations) {
        this.iterations = iterations;
        this.loop = loop;
        origin = loop.origin();
        carried.forEach(variable -> inBatch.put(variable, variable.another()));
        Stmts.assigned(loop.body()).forEach(variable -> inIteration.put(variable, variable.another()));
    }

    static Optional<KernelIr> apply(KernelIr kernel, GpuCosts costs) {
        return Batches.apply(
                kernel,
                loop -> gains(loop, costs),
                (loop, carried) -> new BatchLoads(loop, carried, costs.batchIterations()).batches());
    }

    /** A brief loop is left to {@link HoistChecks}. */
    private static boolean gains(Stmt.Loop loop, GpuCosts costs) {
        List<Memory> loaded = loop.body().stream()
                .flatMap(stmt -> Stmts.operands(stmt).stream())
                .flatMap(Exprs::loads)
                .toList();
        return !loop.brief()
                && Exprs.loads(loop.condition()).findAny().isEmpty()
                && loop.body().stream().anyMatch(BatchLoads::holdsUpLoads)
                && loop.body().stream().allMatch(stmt -> stmt instanceof Stmt.Assign || holdsUpLoads(stmt))
                && !loaded.isEmpty()
                && loaded.stream().allMatch(Memory::isGlobal)
                && Stmts.size(loop.body()) <= costs.loadBatchSize();
    }

    /** Only index checks may wait: a slice that failed its check could pass later ones. */
    private static boolean holdsUpLoads(Stmt stmt) {
        return Stmts.check(stmt)
                        .filter(fault -> fault.site().kind() == FaultSite.Kind.INDEX
                                || fault.site().kind() == FaultSite.Kind.VIEW_INDEX)
                        .isPresent()
                || isLocalAtomic(stmt);
    }

    private static boolean isLocalAtomic(Stmt stmt) {
        return stmt instanceof Stmt.Atomic atomic
                && atomic.target() == null
                && atomic.op().isRelaxed()
                && atomic.address().memory().space() == Memory.Space.LOCAL;
    }

    private Stmt batches() {
        Label label = new Label("batches");
        List<Stmt> body = new ArrayList<>();
        inBatch.forEach((variable, copy) -> body.add(assign(copy, variable.read())));
        body.add(assign(passed, Exprs.TRUE));
        body.addAll(Stmts.repeat(origin, "iteration", iterations, Stmt.Hint.UNROLL, this::iteration));
        body.add(Stmts.when(origin, Exprs.not(passed.read()), new Stmt.Exit(origin, label)));
        body.addAll(DeferredStore.make(origin, "iteration", iterations, held));
        inBatch.forEach((variable, copy) -> body.add(assign(variable, copy.read())));
        return new Stmt.Loop(origin, label, loop.condition(), body, Stmt.Hint.NONE, false);
    }

    private List<Stmt> iteration(Expr turn) {
        Variable live = Variable.value("live", Type.BOOLEAN);
        List<Stmt> body = new ArrayList<>();
        inBatch.forEach((variable, copy) -> body.add(assign(own(variable), copy.read())));
        body.add(assign(live, speculate(loop.condition())));
        body.add(assign(safe, live.read()));
        for (Stmt stmt : loop.body()) {
            Expr operand = speculate(Stmts.operands(stmt).getFirst());
            if (stmt instanceof Stmt.Atomic) {
                DeferredStore write = new DeferredStore(Stmts.mapOperands(stmt, this::speculate), iterations);
                held.add(write);
                body.addAll(write.takeDown(turn));
                body.add(new Stmt.If(origin, Exprs.not(live.read()), write.cancel(turn), List.of()));
            } else if (stmt instanceof Stmt.Assign assign) {
                body.add(new Stmt.Assign(stmt.origin(), own(assign.target()), operand));
            } else {
                body.add(new Stmt.Assign(stmt.origin(), safe, Exprs.and(safe.read(), Exprs.not(operand))));
            }
        }
        body.add(assign(
                passed, Exprs.binary(Op.AND, passed.read(), Exprs.binary(Op.OR, safe.read(), Exprs.not(live.read())))));
        inBatch.forEach((variable, copy) ->
                body.add(assign(copy, Exprs.select(live.read(), own(variable).read(), copy.read()))));
        return body;
    }

    private Expr speculate(Expr expr) {
        return IfConversion.speculate(expr.substitute(variable -> own(variable).read()), safe.read());
    }

    private Variable own(Variable variable) {
        return inIteration.getOrDefault(variable, variable);
    }

    private Stmt assign(Variable target, Expr value) {
        return new Stmt.Assign(origin, target, value);
    }
}
