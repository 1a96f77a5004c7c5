package dev.weft.processor.opt;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.ScalarEvolution;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Overlap;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Moves out of each loop what is the same in every iteration, loads above all, and keeps an element that the loop updates
 * in a variable meanwhile.
 */
public final class HoistInvariants {
    private final Overlap overlap;
    private final Set<Memory> everWritten;
    private final Predicate<Stmt> steers;
    private final ScalarEvolution forms;
    private final int mostLoads;

    private HoistInvariants(KernelIr kernel, int mostLoads) {
        this.mostLoads = mostLoads;
        overlap = kernel.contract().overlap();
        everWritten = MemoryUse.written(kernel.body());
        steers = BarrierSlice.steering(kernel);
        forms = new ScalarEvolution(kernel);
    }

    /** Each load that leaves a loop takes a register throughout, so only so many do. */
    public static KernelIr apply(KernelIr kernel, int mostLoads) {
        return Stmts.has(kernel.body(), Stmt.Loop.class)
                ? kernel.withBody(new HoistInvariants(kernel, mostLoads).list(kernel.body()))
                : kernel;
    }

    private List<Stmt> list(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = forms.pass(original, this::list);
            result.addAll(
                    stmt instanceof Stmt.Loop loop && loop.hint() != Stmt.Hint.ROLLED
                            ? new Motion(loop).hoist(!steers.test(original))
                            : List.of(stmt));
        }
        return result;
    }

    private final class Motion {
        private final Stmt.Loop loop;
        private final Set<Variable> changing;
        private final Set<Memory> written;
        private final boolean synchronizes;
        private final Map<Address, Expr> loaded = new HashMap<>();

        Motion(Stmt.Loop loop) {
            this.loop = loop;
            changing = Stmts.assigned(loop.body());
            synchronizes = Stmts.walk(loop.body())
                    .anyMatch(stmt -> stmt instanceof Stmt.Barrier
                            || stmt instanceof Stmt.Fence
                            || (stmt instanceof Stmt.Atomic && !Stmts.isPlainWrite(stmt)));
            written = synchronizes ? everWritten : MemoryUse.written(loop.body());
        }

        /** What the test does is done at least once. What the body does may be moved only under the test. */
        List<Stmt> hoist(boolean mayBranch) {
            List<Stmt> before = new ArrayList<>();
            Stmt.Loop tested = hoistFromTest(before);
            if (!mayBranch) {
                return Stmts.concat(before, List.of(tested));
            }
            List<Stmt> ahead = new ArrayList<>();
            List<Stmt> after = new ArrayList<>();
            List<Stmt> body = new ArrayList<>();
            boolean isReached = true;
            for (Stmt stmt : tested.body()) {
                if (!hoists(stmt, isReached, ahead)) {
                    body.add(isReached && !(stmt instanceof Stmt.Loop) ? withoutLoads(stmt, ahead) : stmt);
                }
                isReached &= isFollowed(stmt);
            }
            ahead.add(tested.withBody(promote(body, ahead, after)));
            ahead.addAll(after);
            return Stmts.concat(
                    before,
                    MemoryUse.all(ahead.subList(0, ahead.size() - 1)).isEmpty()
                            ? ahead
                            : List.of(new Stmt.If(loop.origin(), tested.condition(), ahead, List.of())));
        }

        /** A test with checks or temporaries stands in the body. Without them it can become the loop's condition. */
        private Stmt.Loop hoistFromTest(List<Stmt> before) {
            List<Stmt> body = loop.body();
            Expr condition = loop.condition();
            while (condition.equals(Exprs.TRUE) && !body.isEmpty()) {
                Stmt first = body.getFirst();
                if (first instanceof Stmt.If test
                        && test.otherwise().isEmpty()
                        && Flow.isExit(test.then().getFirst(), loop.label())) {
                    condition = Exprs.not(test.condition());
                } else if (Stmts.check(first).isPresent()
                        && Stmts.walk(List.of(first))
                                .flatMap(part -> Stmts.operands(part).stream())
                                .allMatch(this::isInvariant)) {
                    before.add(first);
                } else if (!hoists(first, true, before)) {
                    break;
                }
                body = body.subList(1, body.size());
            }
            return loop.withBody(body).withCondition(withoutLoads(condition, loop.origin(), before));
        }

        private boolean hoists(Stmt stmt, boolean isReached, List<Stmt> ahead) {
            if (stmt instanceof Stmt.Assign assign
                    && !assign.target().isMutable()
                    && isInvariant(assign.value())
                    && (isReached || !Exprs.hasLoad(assign.value()))) {
                // Ahead of the loop, it is worked out even if an exit or a check would have come first.
                Stmt moved = withoutLoads(isReached ? stmt : Stmts.mapOperands(stmt, Exprs::speculated), ahead);
                ahead.add(moved);
                forms.pass(moved, UnaryOperator.identity());
                changing.remove(assign.target());
                return true;
            }
            return false;
        }

        private Stmt withoutLoads(Stmt stmt, List<Stmt> ahead) {
            return Stmts.mapOperands(stmt, operand -> withoutLoads(operand, stmt.origin(), ahead));
        }

        private Expr withoutLoads(Expr whole, Origin origin, List<Stmt> ahead) {
            return whole.rewriteStrict(expr -> expr instanceof Expr.Load(Address at) && isInvariant(expr)
                    ? loaded.computeIfAbsent(
                            at, _ -> Stmts.define(ahead, origin, at.memory().name() + "_kept", expr))
                    : expr);
        }

        private boolean isInvariant(Expr whole) {
            return whole.walk().allMatch(expr -> switch (expr) {
                case Expr.Read(Variable variable) -> !changing.contains(variable);
                case Expr.Load(Address at) ->
                    loaded.size() < mostLoads
                            && written.stream().noneMatch(other -> overlap.mayShare(at.memory(), other));
                default -> true;
            });
        }

        /** An element stays in a variable if every iteration stores it, and the loop touches nothing else that may be it. */
        private List<Stmt> promote(List<Stmt> body, List<Stmt> ahead, List<Stmt> after) {
            if (synchronizes || !Flow.escapes(List.of(loop)).isEmpty()) {
                return body;
            }
            List<Stmt> result = body;
            for (int i = 0; i < body.size() && (i == 0 || isFollowed(body.get(i - 1))); i++) {
                if (result.get(i) instanceof Stmt.Store(Origin origin, Address at, Expr _) && isAlone(at, result)) {
                    Variable kept = Variable.mutable(at.memory().name() + "_kept", at.type());
                    ahead.add(new Stmt.Assign(origin, kept, new Expr.Load(at)));
                    after.add(new Stmt.Store(origin, at, kept.read()));
                    result = Stmts.map(
                            Stmts.rewriteExpressions(
                                    result,
                                    expr -> expr instanceof Expr.Load(Address from)
                                                    && from.memory().equals(at.memory())
                                            ? kept.read()
                                            : expr),
                            stmt -> stmt instanceof Stmt.Store store
                                            && store.address().memory().equals(at.memory())
                                    ? new Stmt.Assign(store.origin(), kept, Exprs.cast(at.element(), store.value()))
                                    : stmt);
                }
            }
            return result;
        }

        private boolean isAlone(Address at, List<Stmt> body) {
            Predicate<Address> isElsewhere = other -> !overlap.mayShare(at.memory(), other.memory());
            Predicate<Address> isSame = other -> other.memory().equals(at.memory())
                    && other.element() == at.element()
                    && !Exprs.hasLoad(other.index())
                    && isInvariant(other.index())
                    && forms.of(other.index()).equals(forms.of(at.index()));
            return MemoryUse.read(body).contains(at.memory())
                    && Exprs.addresses(loop.condition()).allMatch(isElsewhere)
                    && Stmts.walk(body)
                            .allMatch(stmt -> Stmts.addresses(stmt).allMatch(isElsewhere.or(isSame))
                                    && (stmt instanceof Stmt.Store
                                            || Stmts.address(stmt).stream().allMatch(isElsewhere)));
        }
    }

    /** Whether the next statement is certain to run after this one. */
    private static boolean isFollowed(Stmt stmt) {
        return Flow.escapes(List.of(stmt)).isEmpty()
                && Stmts.walk(List.of(stmt))
                        .noneMatch(inner ->
                                inner instanceof Stmt.Fault || (inner instanceof Stmt.Loop loop && !loop.brief()));
    }
}
