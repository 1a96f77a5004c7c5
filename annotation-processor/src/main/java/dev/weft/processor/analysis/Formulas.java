package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The whole numbers and conditions that follow from the launch and the item's position alone, and cannot fail. */
public final class Formulas {
    /** In expressions. */
    private static final int LARGEST = 64;

    private final Map<Variable, Expr> formulas = new HashMap<>();

    public Formulas(List<Stmt> body) {
        Stmts.walk(body, Stmt.Assign.class)
                .filter(assign -> !assign.target().isMutable())
                .forEach(assign -> of(assign.value()).ifPresent(formula -> formulas.put(assign.target(), formula)));
    }

    /** The same value in terms of parameters and queries, which may be worked out anywhere. */
    public Optional<Expr> of(Expr value) {
        return Optional.of(value)
                .filter(_ -> value.walk().allMatch(this::isFormula))
                .map(_ -> value.rewrite(
                        expr -> expr instanceof Expr.Read(Variable read) ? formulas.getOrDefault(read, expr) : expr))
                .filter(formula -> formula.size() <= LARGEST);
    }

    private boolean isFormula(Expr expr) {
        return !expr.type().isFloating()
                && switch (expr) {
                    case Expr.Read(Variable read) -> read.isParameter() || formulas.containsKey(read);
                    case Expr.Apply apply ->
                        (apply.op() != Op.DIVIDE && apply.op() != Op.REMAINDER)
                                || apply.second() instanceof Expr.Constant;
                    case Expr.Constant _, Expr.Query _, Expr.Select _ -> true;
                    case Expr.Load _, Expr.Call _ -> false;
                };
    }
}
