package dev.weft.processor.opt;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.Polynomial;
import dev.weft.processor.analysis.ScalarEvolution;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.GuardedLoad;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Straight-line strength reduction of a twin's indices. An index that differs from an earlier one by a constant, or by what
 * is the same for the whole launch, is worked out from that one. The access then takes no instruction for it, or one.
 */
public final class ShareAddresses {
    /** How many earlier indices into the same array are looked at. */
    private static final int SEARCHED = 16;

    private final Predicate<Stmt> steers;
    private final ScalarEvolution forms;

    /** {@code isSound} if it is known to be in bounds, so that another's distance from it fits an {@code int}. */
    private record Base(Memory memory, Primitive element, Polynomial form, Expr name, boolean isSound) {}

    private ShareAddresses(KernelIr kernel) {
        steers = BarrierSlice.steering(kernel);
        forms = new ScalarEvolution(kernel);
    }

    public static KernelIr apply(KernelIr kernel) {
        return kernel.withBody(new ShareAddresses(kernel).list(kernel.body(), List.of()));
    }

    private List<Stmt> list(List<Stmt> body, List<Base> outer) {
        List<Base> bases = new ArrayList<>(outer);
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = steers.test(original) ? original : share(original, true, bases, result);
            boolean isDone = stmt instanceof Stmt.If branch && isPredicated(branch) && !steers.test(original);
            // Passing the original keeps the forms in the kernel's own terms.
            Stmt passed = forms.pass(
                    original,
                    inner -> isDone
                            ? forms.visit(inner, _ -> {})
                            : list(inner, original instanceof Stmt.Loop ? List.of() : bases));
            result.add(isDone || Stmts.bodies(stmt).isEmpty() ? stmt : passed);
        }
        return result;
    }

    private static boolean isPredicated(Stmt.If branch) {
        return branch.otherwise().isEmpty()
                && branch.then().size() == 1
                && Stmts.address(branch.then().getFirst()).isPresent();
    }

    private Stmt share(Stmt stmt, boolean isCertain, List<Base> bases, List<Stmt> ahead) {
        Origin origin = stmt.origin();
        if (stmt instanceof Stmt.If branch && isPredicated(branch)) {
            return Stmts.when(origin, branch.condition(), share(branch.then().getFirst(), false, bases, ahead));
        }
        GuardedLoad load = GuardedLoad.assignedBy(stmt).orElse(null);
        if (load != null && stmt instanceof Stmt.Assign assign) {
            Address at = share(load.address(), load.guard().equals(Exprs.TRUE), bases, origin, ahead);
            return at.equals(load.address())
                    ? stmt
                    : new Stmt.Assign(origin, assign.target(), new GuardedLoad(at, load.guard()).toExpr());
        }
        return Stmts.address(stmt)
                .map(at -> Stmts.withAddress(stmt, share(at, isCertain, bases, origin, ahead)))
                .orElse(stmt);
    }

    private Address share(Address at, boolean isCertain, List<Base> bases, Origin origin, List<Stmt> ahead) {
        Memory memory = at.memory();
        Expr index = at.index();
        if (!(memory.isGlobal() || memory.space() == Memory.Space.LOCAL)
                || index.type() != Type.INT
                || index instanceof Expr.Constant
                || Exprs.hasLoad(index)) {
            return at;
        }
        Polynomial form = forms.of(index);
        Expr best = null;
        int fewest = Integer.MAX_VALUE;
        for (Base base : bases.reversed().stream()
                .filter(each -> each.memory.equals(memory) && each.element == at.element())
                .limit(SEARCHED)
                .toList()) {
            Polynomial gap = form.minus(base.form);
            Polynomial pitch = gap.withoutConstant();
            boolean isCheap = pitch.isConstant()
                    || (base.isSound
                            && memory.isGlobal()
                            && pitch.factors().allMatch(ScalarEvolution::isKnownAtLaunch));
            if (isCheap
                    && Math.abs((long) gap.constant()) < Contract.LARGEST_OFFSET
                    && pitch.terms().size() < fewest) {
                fewest = pitch.terms().size();
                best = pitch.isConstant()
                        ? base.name.plus(gap.constant())
                        : base.name.toLong().plus(pitch.toExpr().toLong()).plus(gap.constant());
            }
        }
        if (best == null) {
            best = Stmts.hold(ahead, origin, memory.name() + "_index", isCertain ? index : Exprs.speculated(index));
            bases.add(new Base(memory, at.element(), form, best, isCertain));
        } else if (fewest > 0 && isCertain) {
            // Each row of a column is then one pitch from the last, and no multiples of the pitch take up registers.
            bases.add(new Base(memory, at.element(), form, best, true));
        }
        return at.at(best);
    }
}
