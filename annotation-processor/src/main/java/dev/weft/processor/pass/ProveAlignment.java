package dev.weft.processor.pass;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Drops the alignment checks of indices that are multiples of a power of two by construction. */
final class ProveAlignment {
    /** For each integer variable, how many low bits are zero in every value that it is given. */
    private final Map<Variable, Integer> zeros = new HashMap<>();

    private ProveAlignment() {}

    static List<Stmt> apply(List<Stmt> body) {
        ProveAlignment pass = new ProveAlignment();
        List<Stmt> all = Stmts.walk(body).toList();
        all.stream().flatMap(stmt -> Stmts.targets(stmt).stream()).forEach(target -> pass.zeros.put(target, Long.SIZE));
        Map<Variable, Integer> before;
        do {
            before = new HashMap<>(pass.zeros);
            for (Stmt stmt : all) {
                int known = stmt instanceof Stmt.Assign assign ? pass.zeros(assign.value()) : 0;
                Stmts.targets(stmt).forEach(target -> pass.zeros.merge(target, known, Math::min));
            }
        } while (!pass.zeros.equals(before));
        return Stmts.rewriteExpressions(body, pass::fold);
    }

    private Expr fold(Expr expr) {
        return expr instanceof Expr.Apply apply
                        && apply.op() == Op.AND
                        && apply.type().isInteger()
                        && apply.second() instanceof Expr.Constant mask
                        && Long.SIZE - Long.numberOfLeadingZeros(mask.bits()) <= zeros(apply.first())
                ? Exprs.zero(apply.type())
                : expr;
    }

    private int zeros(Expr expr) {
        if (!expr.type().isInteger()) {
            return 0;
        }
        return switch (expr) {
            case Expr.Constant constant -> Long.numberOfTrailingZeros(constant.bits());
            case Expr.Read read -> zeros.getOrDefault(read.variable(), 0);
            case Expr.Select select -> Math.min(zeros(select.ifTrue()), zeros(select.ifFalse()));
            case Expr.Apply apply ->
                switch (apply.op()) {
                    case CONVERT, SHIFT_LEFT -> zeros(apply.first());
                    case ADD, ADD_EXACT, SUBTRACT, SUBTRACT_EXACT, OR, XOR ->
                        Math.min(zeros(apply.first()), zeros(apply.second()));
                    case MULTIPLY, MULTIPLY_EXACT -> Math.min(Long.SIZE, zeros(apply.first()) + zeros(apply.second()));
                    default -> 0;
                };
            default -> 0;
        };
    }
}
