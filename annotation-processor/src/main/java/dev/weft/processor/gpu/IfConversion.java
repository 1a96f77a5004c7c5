package dev.weft.processor.gpu;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.GuardedLoad;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns cheap branches that touch memory into straight code, in which each access and check has a predicate. A GPU waits
 * for a branch's loads before it leaves the branch, so those of the next iteration or item could not start.
 */
final class IfConversion {
    private final GpuCosts costs;
    private final Predicate<Stmt> steers;

    IfConversion(GpuCosts costs, Predicate<Stmt> steers) {
        this.costs = costs;
        this.steers = steers;
    }

    /** In loops. {@link JamItems} sees to its own. */
    static KernelIr apply(KernelIr kernel, GpuCosts costs) {
        return kernel.withBody(new IfConversion(costs, BarrierSlice.steering(kernel)).list(kernel.body(), false));
    }

    List<Stmt> list(List<Stmt> body, boolean isRepeated) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Loop loop) {
                result.add(loop.withBody(list(loop.body(), loop.hint() != Stmt.Hint.ROLLED)));
            } else if (isRepeated
                    && stmt instanceof Stmt.If branch
                    && !steers.test(stmt)
                    && Stmts.check(branch).isEmpty()) {
                convert(branch, result);
            } else {
                result.add(Stmts.mapBodies(stmt, inner -> list(inner, isRepeated)));
            }
        }
        return result;
    }

    private void convert(Stmt.If branch, List<Stmt> result) {
        if (!branch.otherwise().isEmpty()
                && last(branch.then()) instanceof Stmt.Store one
                && last(branch.otherwise()) instanceof Stmt.Store other
                && one.address().equals(other.address())
                && !Exprs.readsAny(one.address().index(), Stmts.assigned(List.of(branch)))) {
            // One store after the branch can be part of a vector.
            Variable stored = Variable.mutable("stored", one.value().type());
            convert((Stmt.If) Stmts.mapBodies(branch, side -> ending(side, stored)), result);
            result.add(new Stmt.Store(one.origin(), one.address(), stored.read()));
        } else if (isCheap(List.of(branch), costs)
                && !MemoryUse.all(List.of(branch)).isEmpty()) {
            flatten(List.of(branch), Exprs.TRUE, result);
        } else {
            result.add(Stmts.mapBodies(branch, inner -> list(inner, true)));
        }
    }

    private static @Nullable Stmt last(List<Stmt> side) {
        return side.isEmpty() ? null : side.getLast();
    }

    private static List<Stmt> ending(List<Stmt> side, Variable stored) {
        Stmt.Store store = (Stmt.Store) side.getLast();
        return Stmts.concat(
                side.subList(0, side.size() - 1), List.of(new Stmt.Assign(store.origin(), stored, store.value())));
    }

    /** A quotient or root that is not wanted is likely to have the extreme operands that are slow. */
    static boolean isCheap(List<Stmt> body, GpuCosts costs) {
        return isFlattenable(body)
                && GpuCosts.weight(body) <= costs.branchWeight()
                && Stmts.expressions(body)
                        .noneMatch(expr -> expr instanceof Expr.Apply apply
                                && apply.type().isFloating()
                                && (apply.op() == Op.DIVIDE || apply.op() == Op.SQRT));
    }

    private static boolean isFlattenable(List<Stmt> body) {
        return body.stream()
                .allMatch(stmt -> stmt instanceof Stmt.If branch
                        ? Stmts.check(stmt).isPresent()
                                || (isFlattenable(branch.then()) && isFlattenable(branch.otherwise()))
                        : stmt instanceof Stmt.Assign || Stmts.isPlainWrite(stmt));
    }

    /** {@code reached} is whether the item, had it branched, would have come here. */
    static void flatten(List<Stmt> body, Expr reached, List<Stmt> result) {
        for (Stmt stmt : body) {
            Origin origin = stmt.origin();
            switch (stmt) {
                case Stmt.If check
                when Stmts.check(check).isPresent() ->
                    result.add(Stmts.mapOperands(check, fails -> Exprs.and(reached, fails)));
                case Stmt.If branch -> {
                    Expr taken = Stmts.hold(result, origin, "taken", Exprs.and(reached, branch.condition()));
                    flatten(branch.then(), taken, result);
                    if (!branch.otherwise().isEmpty()) {
                        Expr notTaken = Stmts.define(result, origin, "not_taken", Exprs.and(reached, Exprs.not(taken)));
                        flatten(branch.otherwise(), notTaken, result);
                    }
                }
                // A variable that is assigned only here is read only where this was reached, so it needs no select.
                case Stmt.Assign(Origin _, Variable target, Expr value) ->
                    result.add(new Stmt.Assign(
                            origin,
                            target,
                            target.isMutable()
                                    ? Exprs.select(
                                            reached,
                                            Stmts.hold(result, origin, target.name(), speculate(value, reached)),
                                            target.read())
                                    : speculate(value, reached)));
                default ->
                    result.add(Stmts.when(
                            origin,
                            reached,
                            Stmts.mapOperands(
                                    stmt,
                                    operand -> Exprs.hasLoad(operand)
                                            ? Stmts.define(result, origin, "held", speculate(operand, reached))
                                            : operand)));
            }
        }
    }

    private static Expr speculate(Expr whole, Expr reached) {
        return guarded(Exprs.speculated(whole), reached);
    }

    private static Expr guarded(Expr expr, Expr reached) {
        Expr outer = expr.mapOperands(operand -> guarded(operand, reached));
        return outer instanceof Expr.Load(Address at) ? new GuardedLoad(at, reached).toExpr() : outer;
    }
}
