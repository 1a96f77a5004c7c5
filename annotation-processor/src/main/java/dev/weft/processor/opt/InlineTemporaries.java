package dev.weft.processor.opt;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a temporary that is read once back into the expression that reads it, where nothing can change in between. */
final class InlineTemporaries {
    private static final int LARGEST_RESULT = 96;

    private final Map<Variable, Integer> reads = new HashMap<>();

    private InlineTemporaries(List<Stmt> body) {
        Stmts.visit(body, stmt -> Stmts.visitReads(stmt, variable -> reads.merge(variable, 1, Integer::sum)));
    }

    static List<Stmt> apply(List<Stmt> body) {
        return new InlineTemporaries(body).list(body);
    }

    private List<Stmt> list(List<Stmt> body) {
        List<@Nullable Stmt> result = new ArrayList<>();
        Map<Variable, Integer> movable = new HashMap<>();
        for (Stmt original : body) {
            // A loop's condition is evaluated again after its body.
            Stmt stmt = original instanceof Stmt.Loop
                    ? original
                    : Stmts.mapOperands(original, operand -> inline(operand, movable, result));
            result.add(Stmts.mapBodies(stmt, this::list));
            if (!(stmt instanceof Stmt.Assign assign) || assign.target().isMutable()) {
                if (Stmts.check(stmt).isEmpty()) {
                    movable.clear();
                }
            } else if (assign.target().kind() == Variable.Kind.TEMPORARY
                    && reads.getOrDefault(assign.target(), 0) == 1) {
                movable.put(assign.target(), result.size() - 1);
            }
        }
        return result.stream().flatMap(Stream::ofNullable).toList();
    }

    private static Expr inline(Expr whole, Map<Variable, Integer> movable, List<@Nullable Stmt> earlier) {
        if (movable.isEmpty()) {
            return whole;
        }
        long[] size = {whole.size()};
        return whole.rewrite(expr -> {
            Integer place = expr instanceof Expr.Read(Variable variable) ? movable.get(variable) : null;
            if (place != null && earlier.get(place) instanceof Stmt.Assign definition) {
                size[0] += definition.value().size();
                if (size[0] <= LARGEST_RESULT) {
                    earlier.set(place, null);
                    return definition.value();
                }
            }
            return expr;
        });
    }
}
