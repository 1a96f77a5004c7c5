package dev.weft.processor.target.ptx;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Works out ahead of a loop whatever its integer comparisons have that does not change.
 *
 * <p>{@code ptxas} 13.0 and 13.2 miscompile a loop that has a rounded division or root and then tests against a limit such as
 * {@code -(n - 1)}. They move the test above the call of the slow path, and leave {@code n - 1} below it, so the test reads a
 * register that was never set. A limit that comes in a register, as LLVM would give it, is compiled right. This costs nothing:
 * the assembler may still choose to work a limit out again.
 */
final class HoistLimits {
    private final Stmt.Loop loop;
    private final Set<Variable> changing;
    private final Map<Expr, Expr> names = new HashMap<>();
    private final List<Stmt> ahead = new ArrayList<>();

    private HoistLimits(Stmt.Loop loop) {
        this.loop = loop;
        changing = Stmts.assigned(loop.body());
    }

    static List<Stmt> apply(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = original;
            if (original instanceof Stmt.Loop loop) {
                HoistLimits pass = new HoistLimits(loop);
                Stmt rest = Stmts.mapBodies(loop, pass::withoutNamed);
                stmt = Stmts.rewriteExpressions(List.of(rest), pass::inComparison)
                        .getFirst();
                result.addAll(pass.ahead);
            }
            result.add(Stmts.mapBodies(stmt, HoistLimits::apply));
        }
        return result;
    }

    /** A limit, and its parts, may have names of their own inside the loop. */
    private List<Stmt> withoutNamed(List<Stmt> body) {
        Set<Variable> compared = Stmts.expressions(body)
                .filter(HoistLimits::isComparison)
                .flatMap(Exprs::reads)
                .collect(Collectors.toCollection(HashSet::new));
        for (Stmt.Assign assign : Stmts.walk(body, Stmt.Assign.class).toList().reversed()) {
            if (!assign.target().isMutable() && !Exprs.hasLoad(assign.value()) && compared.contains(assign.target())) {
                Exprs.reads(assign.value()).forEach(compared::add);
            }
        }
        return Stmts.rewrite(body, stmt -> {
            if (stmt instanceof Stmt.Assign(Origin _, Variable name, Expr value)
                    && !name.isMutable()
                    && compared.contains(name)
                    && isFixed(value)) {
                ahead.add(Stmts.mapOperands(stmt, Exprs::speculated));
                changing.remove(name);
                return List.of();
            }
            return List.of(stmt);
        });
    }

    private static boolean isComparison(Expr expr) {
        return expr instanceof Expr.Apply test
                && test.op().is(Op.Trait.COMPARISON)
                && test.first().type().isInteger();
    }

    /** No division traps on a GPU. */
    private boolean isFixed(Expr whole) {
        return !whole.has(expr -> switch (expr) {
            case Expr.Read(Variable variable) -> changing.contains(variable);
            case Expr.Call(Routine routine, List<Expr> _) ->
                routine.isIntrinsic() || !routine.buffers().isEmpty();
            default -> expr instanceof Expr.Load;
        });
    }

    private Expr inComparison(Expr expr) {
        return isComparison(expr) ? expr.mapOperands(this::hoist) : expr;
    }

    private Expr hoist(Expr expr) {
        boolean computes = expr.has(part -> part instanceof Expr.Apply apply && apply.op() != Op.CONVERT);
        return computes && isFixed(expr)
                ? names.computeIfAbsent(expr, _ -> Stmts.define(ahead, loop.origin(), "limit", Exprs.speculated(expr)))
                : expr instanceof Expr.Apply ? expr.mapOperands(this::hoist) : expr;
    }
}
