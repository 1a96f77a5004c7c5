package dev.weft.processor.cpu;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Writes out each iteration of a short loop that has no jumps, with its counter as a constant. */
final class UnrollLoops {

    /** What each variable stands for in the iteration being written. */
    private final Map<Variable, Expr> values = new HashMap<>();

    private UnrollLoops() {}

    static List<Stmt> apply(List<Stmt> body, CpuCosts costs, Predicate<Stmt.Loop> wanted) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = Stmts.mapBodies(original, inner -> apply(inner, costs, wanted));
            Optional<List<Stmt>> unrolled = stmt instanceof Stmt.Loop loop
                            && !result.isEmpty()
                            && result.getLast() instanceof Stmt.Assign start
                            && isCountedFrom(start, loop)
                            && wanted.test(loop)
                    ? new UnrollLoops().unroll(start, loop, costs)
                    : Optional.empty();
            result.addAll(unrolled.orElse(List.of(stmt)));
        }
        return result;
    }

    private static boolean isCountedFrom(Stmt.Assign start, Stmt.Loop loop) {
        return !loop.body().isEmpty()
                && loop.body().getLast() instanceof Stmt.Assign step
                && step.target().equals(start.target())
                && Stmts.walk(loop.body()).allMatch(stmt -> switch (stmt) {
                    case Stmt.Assign assign -> !assign.target().equals(step.target()) || Stmts.same(assign, step);
                    case Stmt.Store _, Stmt.If _, Stmt.Fault _ -> true;
                    default -> false;
                });
    }

    private Optional<List<Stmt>> unroll(Stmt.Assign start, Stmt.Loop loop, CpuCosts costs) {
        Stmt.Assign step = (Stmt.Assign) loop.body().getLast();
        List<Stmt> result = new ArrayList<>();
        Expr counter = start.value();
        for (int trip = 0; trip <= costs.splitLength() && counter instanceof Expr.Constant; trip++) {
            values.put(start.target(), counter);
            Expr goesOn = substitute(loop.condition());
            if (goesOn.equals(Exprs.FALSE)) {
                result.add(new Stmt.Assign(step.origin(), step.target(), counter));
                return Optional.of(result);
            }
            result.addAll(copy(loop.body().subList(0, loop.body().size() - 1)));
            if (!goesOn.equals(Exprs.TRUE) || Stmts.size(result) > costs.unrolledSize()) {
                break;
            }
            counter = substitute(step.value());
        }
        return Optional.empty();
    }

    private List<Stmt> copy(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = Stmts.mapBodies(Stmts.mapOperands(original, this::substitute), this::copy);
            if (!(stmt instanceof Stmt.Assign(Origin origin, Variable target, Expr value)) || target.isMutable()) {
                result.add(stmt);
            } else if (value instanceof Expr.Constant) {
                values.put(target, value);
            } else {
                Variable copy = target.another();
                values.put(target, copy.read());
                result.add(new Stmt.Assign(origin, copy, value));
            }
        }
        return result;
    }

    private Expr substitute(Expr whole) {
        return whole.rewrite(expr -> expr instanceof Expr.Read(Variable read) ? values.getOrDefault(read, expr) : expr);
    }
}
