package dev.weft.processor.opt;

import dev.weft.processor.analysis.InductionVariable;
import dev.weft.processor.analysis.Interval;
import dev.weft.processor.analysis.Ranges;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Uses the ranges of integers to drop checks that cannot fail, to mark arithmetic that cannot wrap, and to mark loops
 * that soon end.
 */
final class ProveRanges {
    /** What becomes of an expression, given what is known where it stands. */
    private final BiFunction<Expr, Ranges, Expr> rule;

    private ProveRanges(BiFunction<Expr, Ranges, Expr> rule) {
        this.rule = rule;
    }

    static KernelIr apply(KernelIr kernel) {
        return rewrite(kernel, ProveRanges::prove);
    }

    static KernelIr rewrite(KernelIr kernel, BiFunction<Expr, Ranges, Expr> rule) {
        return kernel.withBody(new ProveRanges(rule).list(kernel.body(), new Ranges(kernel.options())));
    }

    private List<Stmt> list(List<Stmt> body, Ranges known) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            result.add(stmt instanceof Stmt.Loop loop ? loop(loop, known) : step(sharpen(stmt, known), known));
        }
        return result;
    }

    private Stmt step(Stmt stmt, Ranges known) {
        if (stmt instanceof Stmt.If branch) {
            return branch(branch, known);
        }
        Stmt result = Stmts.mapBodies(stmt, inner -> list(inner, known.copy()));
        known.forget(Stmts.reassigned(stmt instanceof Stmt.Assign ? List.of() : List.of(stmt)));
        if (stmt instanceof Stmt.Assign assign) {
            known.assign(assign.target(), known.of(assign.value()));
        }
        return result;
    }

    private Stmt branch(Stmt.If branch, Ranges known) {
        Expr condition = branch.condition();
        if (Stmts.check(branch).isPresent()) {
            known.remember(condition, false);
            return Stmts.mapBodies(branch, inner -> list(inner, known));
        }
        Stmt result = new Stmt.If(
                branch.origin(),
                condition,
                list(branch.then(), assuming(known, condition, true)),
                list(branch.otherwise(), assuming(known, condition, false)));
        if (!Flow.completes(branch.then())) {
            known.assume(condition, false);
        }
        known.forget(Stmts.reassigned(List.of(branch)));
        return result;
    }

    private Stmt loop(Stmt.Loop loop, Ranges known) {
        Ranges entry = known.copy();
        known.forget(Stmts.reassigned(loop.body()));
        Optional<InductionVariable> counter = InductionVariable.of(loop, entry, known);
        InductionVariable.invariants(loop, entry, known).forEach(known::assign);
        counter.ifPresent(found -> known.assign(found.variable(), found.range()));
        Expr condition = sharpen(loop.condition(), known);
        Ranges inside = assuming(known, condition, true);
        counter.ifPresent(found -> inside.assign(found.variable(), found.during()));
        return new Stmt.Loop(
                loop.origin(),
                loop.label(),
                condition,
                list(loop.body(), inside),
                loop.hint(),
                loop.brief() || counter.filter(InductionVariable::brief).isPresent());
    }

    private static Ranges assuming(Ranges known, Expr condition, boolean holds) {
        Ranges copy = known.copy();
        copy.assume(condition, holds);
        return copy;
    }

    private Stmt sharpen(Stmt stmt, Ranges known) {
        return Stmts.mapOperands(stmt, operand -> sharpen(operand, known));
    }

    private Expr sharpen(Expr whole, Ranges known) {
        return whole.rewrite(expr -> rule.apply(expr, known));
    }

    private static Expr prove(Expr expr, Ranges known) {
        if (expr.type() == Type.BOOLEAN) {
            return known.decide(expr).<Expr>map(Exprs::ofBoolean).orElse(expr);
        }
        if (expr instanceof Expr.Apply apply
                && apply.type().isInteger()
                && (apply.op() == Op.ADD || apply.op() == Op.SUBTRACT || apply.op() == Op.MULTIPLY)
                && Interval.exact(apply.op(), apply.type(), known.of(apply.first()), known.of(apply.second()))
                        .isPresent()) {
            return Exprs.apply(Op.valueOf(apply.op() + "_EXACT"), apply.type(), apply.operands());
        }
        return expr;
    }
}
