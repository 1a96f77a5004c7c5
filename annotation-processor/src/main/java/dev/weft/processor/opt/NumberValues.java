package dev.weft.processor.opt;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.Polynomial;
import dev.weft.processor.analysis.ScalarEvolution;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.GuardedLoad;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Overlap;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives each load of a twin a statement of its own, with an index in 32 bits, and drops the loads and checks that repeat
 * earlier ones. Indices are compared as polynomials, which finds more than a driver does. Arithmetic is left to the driver.
 */
public final class NumberValues {
    private final Overlap overlap;
    private final Predicate<Stmt> steers;
    private final ScalarEvolution forms;

    /** What holds each element's value, at the point reached. */
    private Map<Element, Expr> loaded = new HashMap<>();

    /** The indices that have been found in bounds, each with its length. */
    private Set<List<Object>> checked = new HashSet<>();

    /** For each name of a conjunction, the name that is its first part. */
    private final Map<Expr, Expr> outerGuards = new HashMap<>();

    private record Element(Memory memory, Primitive type, Polynomial index, Expr guard) {}

    private NumberValues(KernelIr kernel) {
        overlap = kernel.contract().overlap();
        steers = BarrierSlice.steering(kernel);
        forms = new ScalarEvolution(kernel);
    }

    public static KernelIr apply(KernelIr kernel) {
        return kernel.withBody(new NumberValues(kernel).list(kernel.body()));
    }

    private List<Stmt> list(List<Stmt> body) {
        Map<Element, Expr> loadedBefore = loaded;
        Set<List<Object>> checkedBefore = checked;
        loaded = new HashMap<>(loadedBefore);
        checked = new HashSet<>(checkedBefore);
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            if (original instanceof Stmt.Loop) {
                loaded.clear();
                result.add(forms.pass(original, this::list));
            } else if (!isRepeatedCheck(original)) {
                Stmt stmt = steers.test(original) && !(original instanceof Stmt.Collective)
                        ? original
                        : flatten(original, result);
                forgetWrittenBy(stmt);
                noteConjunction(stmt);
                result.add(forms.pass(stmt, this::list));
            }
        }
        loaded = loadedBefore;
        checked = checkedBefore;
        return result;
    }

    private void noteConjunction(Stmt stmt) {
        if (stmt instanceof Stmt.Assign(Origin _, Variable name, Expr.Select(Expr.Read first, Expr _, Expr otherwise))
                && otherwise.equals(Exprs.FALSE)
                && !name.isMutable()
                && !first.variable().isMutable()) {
            outerGuards.put(name.read(), first);
        }
    }

    private boolean isRepeatedCheck(Stmt stmt) {
        return stmt instanceof Stmt.If check
                && Stmts.isIndexCheck(check)
                && Exprs.not(check.condition()) instanceof Expr.Apply test
                && test.op() == Op.IN_BOUNDS
                && Exprs.unwidened(test.first()).type() == Type.INT
                && ScalarEvolution.isKnownAtLaunch(test.second())
                && !checked.add(List.of(forms.of(test.first()), test.second().toLong()));
    }

    private Stmt flatten(Stmt original, List<Stmt> ahead) {
        Stmt stmt = Stmts.mapOperands(original, operand -> flatten(operand, Exprs.TRUE, original.origin(), ahead));
        return Stmts.address(stmt)
                .map(at -> Stmts.withAddress(stmt, narrow(at)))
                .orElse(stmt);
    }

    /** {@code guard} is whether the expression is evaluated. */
    private Expr flatten(Expr expr, Expr guard, Origin origin, List<Stmt> ahead) {
        if (expr instanceof Expr.Select(Expr test, Expr one, Expr other)
                && (Exprs.hasLoad(one) || Exprs.hasLoad(other))) {
            Expr condition = flatten(test, guard, origin, ahead);
            Expr taken = Stmts.hold(ahead, origin, "taken", Exprs.and(guard, condition));
            Expr first = flatten(one, taken, origin, ahead);
            if (GuardedLoad.of(expr).isPresent() && !Exprs.hasLoad(first) && isZeroUnless(taken, first)) {
                return first;
            }
            Expr notTaken = Exprs.hasLoad(other)
                    ? Stmts.hold(ahead, origin, "not_taken", Exprs.and(guard, Exprs.not(taken)))
                    : guard;
            return Exprs.select(taken, first, flatten(other, notTaken, origin, ahead));
        }
        Expr outer = expr.mapOperands(operand -> flatten(operand, guard, origin, ahead));
        return switch (outer) {
            case Expr.Load(Address at) when isShared(at.memory()) -> load(narrow(at), guard, origin, ahead);
            case Expr.Apply cast
            when cast.op() == Op.CONVERT
                    && cast.type() == Type.INT
                    && cast.first().type() == Type.LONG -> Exprs.truncated(cast.first());
            default -> outer;
        };
    }

    private boolean isZeroUnless(Expr guard, Expr value) {
        return loaded.entrySet().stream()
                .anyMatch(entry ->
                        entry.getValue().equals(value) && entry.getKey().guard.equals(guard));
    }

    private static boolean isShared(Memory memory) {
        return memory.isGlobal() || memory.space() == Memory.Space.LOCAL;
    }

    private static Address narrow(Address at) {
        return at.at(Exprs.truncated(at.index()));
    }

    private Expr load(Address at, Expr guard, Origin origin, List<Stmt> ahead) {
        Polynomial index = forms.of(at.index());
        for (Expr weaker = guard; weaker != null; weaker = implied(weaker)) {
            Expr known = loaded.get(new Element(at.memory(), at.element(), index, weaker));
            if (known != null) {
                return known;
            }
        }
        Expr value = Stmts.define(ahead, origin, at.memory().name() + "_at", new GuardedLoad(at, guard).toExpr());
        loaded.put(new Element(at.memory(), at.element(), index, guard), value);
        return value;
    }

    /** A guard that holds whenever this one does. */
    private @Nullable Expr implied(Expr guard) {
        return guard.equals(Exprs.TRUE) ? null : outerGuards.getOrDefault(guard, Exprs.TRUE);
    }

    private void forgetWrittenBy(Stmt whole) {
        if (whole instanceof Stmt.Store store) {
            Address at = store.address();
            Polynomial index = forms.of(at.index());
            loaded.keySet()
                    .removeIf(element -> overlap.mayShare(element.memory, at.memory())
                            && !(overlap.startTogether(element.memory, at.memory())
                                    && element.type == at.element()
                                    && element.index.isApartFrom(index)));
        } else if (Stmts.walk(List.of(whole))
                .anyMatch(stmt -> stmt instanceof Stmt.Barrier
                        || stmt instanceof Stmt.Fence
                        || (Stmts.address(stmt).isPresent() && !(stmt instanceof Stmt.LoadVector)))) {
            loaded.clear();
        }
    }
}
