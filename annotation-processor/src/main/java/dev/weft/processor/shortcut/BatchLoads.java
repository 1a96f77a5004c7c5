package dev.weft.processor.shortcut;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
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

/**
 * Lets a GPU keep the loads of several iterations in flight, in a small loop whose checks depend on what it loads, such
 * as a sparse matrix's row, or which counts what it loads in local memory, as a histogram does. A check that may leave
 * the loop, or an atomic, would make each load wait for the one before.
 *
 * <p>A new loop goes first, and runs the iterations in batches with no branch. A load whose check has failed, or whose
 * iteration is past the end, is a {@link Speculation}. A batch counts, and makes its atomics, only if all its checks
 * passed. Otherwise the loop as written takes over where the batch began, and reports the fault.
 */
final class BatchLoads {
    /** The best of 4, 8 and 16 on an H100, for rows of 8 to 24 entries. */
    private static final int ITERATIONS = 8;

    /** In expressions. Iterations past the end are wasted, which only a loop that waits for memory can afford. */
    private static final int LARGEST_BODY = 80;

    private final Stmt.Loop loop;
    private final Origin origin;

    /** Whether every check of the batch has passed so far. */
    private final Variable passed = new Variable("passed", Type.BOOLEAN, Variable.Kind.MUTABLE);

    /** Whether the iteration is before the end, and its own checks have passed so far. */
    private final Variable safe = new Variable("safe", Type.BOOLEAN, Variable.Kind.MUTABLE);

    /** The batch's copy of each variable that carries a value out of an iteration. */
    private final Map<Variable, Variable> inBatch = new LinkedHashMap<>();

    /** An iteration's copy of each variable that the loop assigns. */
    private final Map<Variable, Variable> inIteration = new HashMap<>();

    private final List<HeldWrite> held = new ArrayList<>();

    private BatchLoads(Stmt.Loop loop, List<Variable> carried) {
        this.loop = loop;
        origin = loop.origin();
        carried.forEach(variable -> inBatch.put(variable, variable.another()));
        Stmts.walk(loop.body(), Stmt.Assign.class)
                .forEach(assign -> inIteration.computeIfAbsent(assign.target(), Variable::another));
    }

    /** A brief loop is left to {@code HoistChecks}. */
    static boolean gains(Stmt.Loop loop) {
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
                && Stmts.expressions(loop.body()).count() <= LARGEST_BODY;
    }

    /** For a loop that {@link #gains}. {@code carried} are the variables that carry values out of an iteration. */
    static List<Stmt> ahead(Stmt.Loop loop, List<Variable> carried) {
        return List.of(new BatchLoads(loop, carried).batches());
    }

    /** Only index checks may wait: a slice that failed its check could pass later ones. */
    private static boolean holdsUpLoads(Stmt stmt) {
        return Stmts.check(stmt)
                        .filter(fault -> fault.site().kind() == FaultSite.Kind.INDEX)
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
        body.addAll(Repeat.unrolled(origin, "iteration", ITERATIONS, this::iteration));
        body.add(Stmts.when(origin, Exprs.not(passed.read()), new Stmt.Exit(origin, label)));
        body.addAll(HeldWrite.make(origin, "iteration", ITERATIONS, held));
        inBatch.forEach((variable, copy) -> body.add(assign(variable, copy.read())));
        return new Stmt.Loop(origin, label, loop.condition(), body, false, false);
    }

    private List<Stmt> iteration(Expr turn) {
        Variable live = new Variable("live", Type.BOOLEAN, Variable.Kind.VALUE);
        List<Stmt> body = new ArrayList<>();
        inBatch.forEach((variable, copy) -> body.add(assign(own(variable), copy.read())));
        body.add(assign(live, speculate(loop.condition())));
        body.add(assign(safe, live.read()));
        for (Stmt stmt : loop.body()) {
            Expr operand = speculate(Stmts.operands(stmt).getFirst());
            if (stmt instanceof Stmt.Atomic) {
                HeldWrite write = new HeldWrite(Stmts.mapOperands(stmt, this::speculate), ITERATIONS);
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
        return Speculation.of(expr.substitute(variable -> own(variable).read()), safe.read());
    }

    private Variable own(Variable variable) {
        return inIteration.getOrDefault(variable, variable);
    }

    private Stmt assign(Variable target, Expr value) {
        return new Stmt.Assign(origin, target, value);
    }
}
