package dev.weft.processor.gpu;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.CountedLoop;
import dev.weft.processor.analysis.Formulas;
import dev.weft.processor.analysis.Interval;
import dev.weft.processor.analysis.Ranges;
import dev.weft.processor.analysis.TaintAnalysis;
import dev.weft.processor.analysis.Uniformity;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Unrolls innermost counted loops, so that {@link Schedule} can put the loads of several iterations in flight together.
 * A short loop is written out in full. Any other runs in batches, and then runs what is left.
 */
final class BatchLoops {
    private final KernelIr kernel;
    private final GpuCosts costs;
    private final Predicate<Stmt> steers;
    private final Formulas formulas;

    private BatchLoops(KernelIr kernel, GpuCosts costs) {
        this.kernel = kernel;
        this.costs = costs;
        steers = BarrierSlice.steering(kernel);
        formulas = new Formulas(kernel.body());
    }

    static KernelIr writeOutShort(KernelIr kernel, GpuCosts costs) {
        return kernel.withBody(new BatchLoops(kernel, costs).writeOut(kernel.body()));
    }

    static KernelIr inBatches(KernelIr kernel, GpuCosts costs) {
        List<Stmt> body = kernel.body();
        Uniformity uniformity = Uniformity.ofValuesAlone(body);
        TaintAnalysis loaded =
                new TaintAnalysis(body, stmt -> stmt instanceof Stmt.Assign assign && Exprs.hasLoad(assign.value()));
        return kernel.withBody(new BatchLoops(kernel, costs)
                .batch(body, loop -> uniformity.of(loop) == Scope.ITEM && loaded.steers(loop)));
    }

    /** CPU drivers take long over each copy of a barrier. */
    private static Optional<CountedLoop> innermost(Stmt stmt) {
        return stmt instanceof Stmt.Loop loop
                        && loop.hint() == Stmt.Hint.NONE
                        && Stmts.walk(loop.body())
                                .noneMatch(inner -> inner instanceof Stmt.Loop
                                        || inner instanceof Stmt.Barrier
                                        || inner instanceof Stmt.Print)
                ? CountedLoop.of(loop)
                : Optional.empty();
    }

    private List<Stmt> writeOut(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = Stmts.mapBodies(original, this::writeOut);
            CountedLoop loop = innermost(stmt).orElse(null);
            Interval trips = loop == null || result.isEmpty() ? null : trips(loop, result.getLast());
            if (loop != null
                    && trips != null
                    && trips.high() - trips.low() <= (steers.test(original) ? 0 : 1)
                    && trips.high() <= costs.shortTrips()
                    && trips.high() * GpuCosts.weight(loop.work()) <= costs.shortWeight()) {
                result.addAll(loop.batch((int) trips.low()));
                if (!trips.isPoint()) {
                    result.add(new Stmt.If(stmt.origin(), loop.loop().condition(), loop.batch(1), List.of()));
                }
            } else {
                result.add(stmt);
            }
        }
        return result;
    }

    /** The fewest and the most, if the statement before the loop starts its counter. */
    private @Nullable Interval trips(CountedLoop loop, Stmt before) {
        if (loop.wraps()
                || !(loop.step() instanceof Expr.Constant step)
                || !(before instanceof Stmt.Assign start)
                || !start.target().equals(loop.counter())
                || Exprs.reads(start.value()).anyMatch(loop.counter()::equals)) {
            return null;
        }
        Offset from = Offset.of(formulas.of(start.value()).orElse(start.value()));
        Offset to = Offset.of(formulas.of(loop.limit()).orElse(loop.limit()));
        Ranges ranges = new Ranges(kernel.options());
        Optional<Interval> gap = from.base.equals(to.base) && !Exprs.hasLoad(from.base)
                ? Optional.of(Interval.of(0))
                : Interval.exact(Op.SUBTRACT, Type.INT, ranges.of(to.base), ranges.of(from.base));
        LongUnaryOperator count = apart -> Math.max(
                0,
                Math.ceilDiv(
                        Long.signum(step.bits()) * (apart + to.amount - from.amount) + (loop.includesLimit() ? 1 : 0),
                        Math.abs(step.bits())));
        return gap.map(apart ->
                        Interval.of(count.applyAsLong(apart.low())).union(Interval.of(count.applyAsLong(apart.high()))))
                .orElse(null);
    }

    /** A sum that does not wrap. */
    private record Offset(Expr base, long amount) {
        static Offset of(Expr whole) {
            if (Exprs.unwidened(whole) instanceof Expr.Apply sum
                    && (sum.op() == Op.ADD_EXACT || sum.op() == Op.SUBTRACT_EXACT)
                    && sum.second() instanceof Expr.Constant(Type _, long amount)
                    && amount == (int) amount) {
                Offset rest = of(sum.first());
                return new Offset(rest.base, rest.amount + (sum.op() == Op.ADD_EXACT ? amount : -amount));
            }
            return new Offset(Exprs.unwidened(whole), 0);
        }
    }

    /** Neighbouring items leave an irregular loop at different times, so none should wait for the others' whole batches. */
    private List<Stmt> batch(List<Stmt> body, Predicate<Stmt> isIrregular) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            CountedLoop loop = innermost(original).orElse(null);
            int iterations = loop == null ? 1 : costs.batch(loop.work());
            if (loop == null || iterations == 1) {
                result.add(Stmts.mapBodies(original, inner -> batch(inner, isIrregular)));
                continue;
            }
            boolean loads = GpuCosts.registers(loop.work()) > 0;
            if (!loads || steers.test(original) || !IfConversion.isCheap(loop.work(), costs)) {
                // What is left waits for its loads one by one, so little may be left.
                result.add(whole(loop, loads ? Math.min(iterations, costs.unpredicatedIterations()) : iterations));
                result.add(loop.loop().withHint(Stmt.Hint.ROLLED));
            } else if (isIrregular.test(original)) {
                // Items that share out a loop, in steps of their number, have few iterations each.
                boolean isOwn = loop.step() instanceof Expr.Constant step
                        && Math.abs(step.bits()) < costs.predicatedIterations();
                result.add(predicated(loop, isOwn ? Math.min(iterations, costs.predicatedIterations()) : 2));
            } else {
                result.add(whole(loop, iterations));
                result.add(
                        iterations > 2
                                ? predicated(loop, Math.min(iterations / 2, costs.predicatedIterations()))
                                : loop.loop().withHint(Stmt.Hint.ROLLED));
            }
        }
        return result;
    }

    private static Stmt whole(CountedLoop loop, int iterations) {
        return loop.rolled(new Label("batches"), loop.hasRoomFor(iterations), loop.batch(iterations));
    }

    /** Batches in which each iteration runs only if it is due. */
    private static Stmt predicated(CountedLoop loop, int iterations) {
        Origin origin = loop.loop().origin();
        Label label = new Label("batches");
        List<Stmt> body = new ArrayList<>();
        List<Expr> live = new ArrayList<>(List.of(Exprs.TRUE));
        for (int turn = 0; turn < iterations; turn++) {
            if (turn > 0) {
                live.add(
                        Stmts.define(body, origin, "live", Exprs.and(live.getLast(), loop.goesOnAt(loop.after(turn)))));
            }
            IfConversion.flatten(loop.iteration(loop.after(turn)), live.getLast(), body);
        }
        Expr end = loop.after(iterations);
        for (int turn = iterations - 1; turn > 0; turn--) {
            end = Exprs.select(live.get(turn), end, loop.after(turn));
        }
        // Where nothing reads the counter after the loop, drivers drop its last value.
        body.add(Stmts.when(
                origin,
                Exprs.not(live.getLast()),
                new Stmt.Assign(origin, loop.counter(), end),
                new Stmt.Exit(origin, label)));
        body.add(new Stmt.Assign(origin, loop.counter(), loop.after(iterations)));
        return loop.rolled(label, loop.loop().condition(), body);
    }
}
