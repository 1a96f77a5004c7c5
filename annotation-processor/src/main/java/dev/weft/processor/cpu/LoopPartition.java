package dev.weft.processor.cpu;

import dev.weft.processor.analysis.Formulas;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.opt.TidyControlFlow;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the part of a row in which a {@code WorkItem} kernel does anything. A stencil tests for its borders; with those
 * tests in the bounds of the item loop, the JIT can take its own checks out of that loop.
 */
final class LoopPartition {

    private static final Expr X = Builtin.GROUP_ON_AXIS.on(0);
    private static final Expr INT_X = X.toInt();

    private LoopPartition() {}

    /** Takes a kernel whose positions are defined, and whose x fits in an {@code int}. */
    static KernelIr apply(KernelIr kernel) {
        List<Stmt> body = kernel.body();
        List<Stmt> definitions =
                body.stream().takeWhile(Stmt.Assign.class::isInstance).toList();
        if (definitions.size() != body.size() - 1
                || !(body.getLast() instanceof Stmt.If guard)
                || !guard.otherwise().isEmpty()) {
            return kernel;
        }
        Formulas formulas = new Formulas(definitions);
        Contract row = kernel.contract();
        Expr rest = Exprs.TRUE;
        for (Expr test : conjuncts(guard.condition()).toList()) {
            Contract wider = row;
            Optional<Contract> narrower = formulas.of(test).flatMap(formula -> where(formula, wider));
            row = narrower.orElse(row);
            rest = narrower.isPresent() ? rest : Exprs.and(rest, test);
        }
        Stmt inside = new Stmt.If(guard.origin(), rest, guard.then(), List.of());
        return kernel.under(row).withBody(TidyControlFlow.apply(Stmts.concat(definitions, List.of(inside))));
    }

    /** An early return leaves its condition behind as {@code !(a || b)}. */
    private static Stream<Expr> conjuncts(Expr condition) {
        return switch (condition) {
            case Expr.Select and
            when and.ifFalse().equals(Exprs.FALSE) ->
                Stream.concat(conjuncts(and.condition()), conjuncts(and.ifTrue()));
            case Expr.Apply not
            when not.op() == Op.NOT
                    && not.first() instanceof Expr.Select or
                    && or.ifTrue().equals(Exprs.TRUE) ->
                Stream.concat(conjuncts(Exprs.not(or.condition())), conjuncts(Exprs.not(or.ifFalse())));
            default -> Stream.of(condition);
        };
    }

    private static Optional<Contract> where(Expr test, Contract row) {
        if (holdsAlongRow(test)) {
            return Optional.of(row.between(row.from(), Exprs.select(test, row.to(), Contract.NONE.from())));
        }
        if (!(test instanceof Expr.Apply(Op op, Type _, List<Expr> sides))
                || !op.is(Op.Trait.COMPARISON)
                || !sides.getFirst().equals(INT_X)
                || !holdsAlongRow(sides.getLast())) {
            return Optional.empty();
        }
        Expr limit = sides.getLast().toLong().plus(op == Op.LESS_OR_EQUAL || op == Op.GREATER ? 1 : 0);
        return switch (op) {
            case LESS, LESS_OR_EQUAL -> Optional.of(row.between(row.from(), Exprs.binary(Op.MIN, row.to(), limit)));
            case GREATER, GREATER_OR_EQUAL ->
                Optional.of(row.between(Exprs.binary(Op.MAX, row.from(), limit), row.to()));
            default -> Optional.empty();
        };
    }

    private static boolean holdsAlongRow(Expr formula) {
        return formula.walk().noneMatch(X::equals);
    }
}
