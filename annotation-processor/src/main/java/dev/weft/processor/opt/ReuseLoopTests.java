package dev.weft.processor.opt;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Partial redundancy elimination across a loop's back edge. Where an iteration starts by repeating floating-point
 * arithmetic of the loop's test, as one does that runs until a norm or a residual passes a limit, it takes the test's result.
 */
public final class ReuseLoopTests {
    private ReuseLoopTests() {}

    public static List<Stmt> apply(List<Stmt> body) {
        return Stmts.rewrite(body, stmt -> stmt instanceof Stmt.Loop loop ? reuse(loop) : List.of(stmt));
    }

    private static List<Stmt> reuse(Stmt.Loop loop) {
        Set<Expr> available = loop.condition()
                .walk()
                .filter(ReuseLoopTests::isArithmetic)
                .collect(Collectors.toCollection(HashSet::new));
        Map<Expr, Variable> kept = new LinkedHashMap<>();
        List<Stmt> body = new ArrayList<>();
        for (Stmt stmt : loop.body()) {
            // A loop's test is evaluated again after its body.
            body.add(
                    available.isEmpty() || stmt instanceof Stmt.Loop
                            ? stmt
                            : Stmts.mapOperands(stmt, operand -> replace(operand, available, kept)));
            available.removeIf(value -> Exprs.readsAny(value, Stmts.assigned(List.of(stmt))));
        }
        if (kept.isEmpty()) {
            return List.of(loop);
        }
        Expr condition = replace(loop.condition(), kept.keySet(), kept);
        List<Stmt> result = new ArrayList<>();
        kept.forEach((value, variable) -> {
            result.add(new Stmt.Assign(loop.origin(), variable, value));
            body.add(new Stmt.Assign(loop.origin(), variable, value));
        });
        result.add(loop.withCondition(condition).withBody(body));
        return result;
    }

    /** It cannot fault, so it may be worked out even where the rest of the test would have skipped it. */
    private static boolean isArithmetic(Expr value) {
        return !value.operands().isEmpty()
                && value.walk().allMatch(part -> part.type().isFloating() && !(part instanceof Expr.Load));
    }

    /** The largest parts first. */
    private static Expr replace(Expr expr, Set<Expr> available, Map<Expr, Variable> kept) {
        return available.contains(expr)
                ? kept.computeIfAbsent(expr, _ -> Variable.mutable("tested", expr.type()))
                        .read()
                : expr.mapOperands(operand -> replace(operand, available, kept));
    }
}
