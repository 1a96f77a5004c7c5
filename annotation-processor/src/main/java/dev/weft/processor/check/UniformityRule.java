package dev.weft.processor.check;

import dev.weft.processor.analysis.ControlSlice;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.Uniformity;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.model.Position;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Every item of a group, or lane of a sub-group, must reach the same collective operations. */
public final class UniformityRule {
    /** A tile kernel has no broadcast. */
    private static final String FOR_TILES =
            "; work it out from the arguments and the group's position, with no private array in between";

    private UniformityRule() {}

    /** Positions are restated only in a kernel that needs it, since the optimiser knows more of the plain ones. */
    public static KernelIr check(KernelIr kernel) {
        if (ControlSlice.ofCollectives(kernel.body(), Scope.SUB_GROUP).isEmpty()) {
            return kernel;
        }
        try {
            requireUniform(kernel);
            return kernel;
        } catch (Refusal _) {
            KernelIr restated = SubGroupPositions.apply(kernel);
            requireUniform(restated);
            return restated;
        }
    }

    private static void requireUniform(KernelIr kernel) {
        List<Stmt> body = kernel.body();
        Uniformity uniformity = Uniformity.of(body);
        for (Scope scope : List.of(Scope.GROUP, Scope.SUB_GROUP)) {
            if (divergence(body, ControlSlice.ofCollectives(body, scope), uniformity, scope)
                    .isPresent()) {
                throw blame(kernel, uniformity, scope);
            }
        }
        Stmts.walk(body, Stmt.Agree.class)
                .filter(agree -> !uniformity.of(agree).covers(agree.scope()))
                .findFirst()
                .ifPresent(agree -> {
                    throw new Refusal(
                            agree.origin(),
                            "all " + members(agree.scope()) + " must name the same source in " + agree.operation()
                                    + ", but this one can differ between them; use a constant, an argument, or"
                                    + " the result of a reduction");
                });
    }

    private static Optional<Stmt> divergence(List<Stmt> body, ControlSlice slice, Uniformity uniformity, Scope scope) {
        return Stmts.walk(body)
                .filter(stmt -> stmt instanceof Stmt.If || stmt instanceof Stmt.Loop)
                .filter(stmt -> slice.contains(stmt) && !uniformity.of(stmt).covers(scope))
                .min(Comparator.comparing(stmt ->
                        stmt instanceof Stmt.Loop loop && loop.condition().equals(Exprs.TRUE)));
    }

    /** Finds the first operation at fault, and the condition that is the cause rather than one that follows from it. */
    private static Refusal blame(KernelIr kernel, Uniformity uniformity, Scope scope) {
        List<Stmt> body = kernel.body();
        Uniformity causes = Uniformity.ofValuesAlone(body);
        for (Stmt.Collective operation : Stmts.walk(body, Stmt.Collective.class).toList()) {
            ControlSlice slice = new ControlSlice(
                    body,
                    stmt -> Stmts.same(stmt, operation) && operation.scope().covers(scope));
            Optional<Stmt> culprit =
                    divergence(body, slice, causes, scope).or(() -> divergence(body, slice, uniformity, scope));
            if (culprit.isPresent()) {
                Position condition = culprit.get().origin().position();
                String what = condition.text().isEmpty() ? "the class of an object" : "`" + condition.text() + "`";
                return new Refusal(
                        operation.origin(),
                        "all " + members(scope) + " must reach this " + operation.operation() + " together, but whether"
                                + " they do depends on " + what + " (" + condition + "), which can differ between them"
                                + (kernel.signature().hasTiles() ? FOR_TILES : explain(body, culprit.get(), scope)));
            }
        }
        throw new IllegalStateException("a slice diverges, but that of none of its operations does");
    }

    private static String explain(List<Stmt> body, Stmt culprit, Scope scope) {

        Predicate<Set<Memory>> diverges =
                written -> !Uniformity.ifOnlyWritten(written, body).of(culprit).covers(scope);
        Optional<Stmt> write = diverges.test(Set.of())
                ? Optional.empty()
                : Stmts.walk(body)
                        .filter(stmt -> Stmts.address(stmt)
                                .filter(at -> at.memory().isGlobal())
                                .isPresent())
                        .filter(stmt -> diverges.test(MemoryUse.written(List.of(stmt))))
                        .findFirst();
        return write.map(stmt -> ", because it reads "
                        + Stmts.address(stmt).orElseThrow().memory().name() + ", which the kernel writes at "
                        + stmt.origin().position()
                        + "; write to another array, or have them agree first with broadcast")
                .orElse("; move it out from under that condition, or have them agree first with broadcast, any or all");
    }

    private static String members(Scope scope) {
        return scope == Scope.GROUP ? "items of a group" : "lanes of a sub-group";
    }
}
