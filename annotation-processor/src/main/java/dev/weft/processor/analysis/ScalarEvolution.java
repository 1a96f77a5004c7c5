package dev.weft.processor.analysis;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Follows a pass through a kernel, and gives each integer at the point reached as a {@link Polynomial}. A factor is a
 * question about the launch, a number that the host can work out, or a stand-in for a value of which nothing is known.
 * A loop's counter is its start plus an unknown number of steps.
 */
public final class ScalarEvolution {
    /** In expressions. A factor holds the earlier ones that it is made of, so it may double at each step of a hash. */
    private static final int LARGEST_FACTOR = 64;

    private final boolean hasGroups;
    private final Map<Variable, Polynomial> values = new HashMap<>();

    /** The stand-in for each operation's result, so that equal operands give equal results. */
    private final Map<List<Object>, Polynomial> results = new HashMap<>();

    public ScalarEvolution(KernelIr kernel) {
        hasGroups = kernel.hasGroups();
    }

    /** Whether the host can work the factor out. */
    public static boolean isKnownAtLaunch(Expr factor) {
        return factor.walk().allMatch(part -> switch (part) {
            case Expr.Read(Variable variable) -> variable.isParameter();
            case Expr.Query query -> query.builtin().is(Builtin.Trait.KNOWN_AT_LAUNCH);
            case Expr.Load _ -> false;
            default -> true;
        });
    }

    /** Moves past a statement, with its bodies replaced. Whatever {@code inside} does must move past each of theirs. */
    public Stmt pass(Stmt stmt, UnaryOperator<List<Stmt>> inside) {
        if (stmt instanceof Stmt.Assign assign && assign.value().type().isInteger()) {
            Polynomial value = of(assign.value());
            values.put(assign.target(), value.isSmall() ? value : unknown());
            return stmt;
        }
        if (stmt instanceof Stmt.Loop loop) {
            enter(loop);
        }
        Stmt result = Stmts.mapBodies(stmt, body -> {
            List<Stmt> replaced = inside.apply(body);
            Stmts.assigned(body).forEach(values::remove);
            return replaced;
        });
        Stmts.targets(stmt).forEach(values::remove);
        return result;
    }

    /** Moves through the statements, and shows the visitor each one just before it runs. */
    public List<Stmt> visit(List<Stmt> body, Consumer<Stmt> visitor) {
        for (Stmt stmt : body) {
            if (!(stmt instanceof Stmt.Loop)) {
                visitor.accept(stmt);
            }
            pass(stmt, inner -> visit(inner, visitor));
        }
        return body;
    }

    private void enter(Stmt.Loop loop) {
        Map<Variable, Polynomial> counters = new HashMap<>();
        for (Stmt stmt : loop.body()) {
            if (stmt instanceof Stmt.Assign step) {
                CountedLoop.stride(step, loop)
                        .ifPresent(stride -> counters.put(
                                step.target(),
                                of(step.target().read()).plus(of(stride).times(unknown()))));
            }
        }
        Stmts.assigned(loop.body()).forEach(values::remove);
        values.putAll(counters);
    }

    public Polynomial of(Expr expr) {
        return Polynomial.of(expr, this::leaf);
    }

    private Polynomial leaf(Expr expr) {
        return switch (expr) {
            case Expr.Read(Variable variable) ->
                variable.isParameter() ? Polynomial.of(expr) : values.computeIfAbsent(variable, _ -> unknown());
            case Expr.Query query
            when query.builtin() == Builtin.ITEM_INDEX && !hasGroups ->
                of(Builtin.flatten(Builtin.ITEM_ON_AXIS, Builtin.RANGE_SIZE_ON_AXIS));
            case Expr.Query _ -> Polynomial.of(expr);
            case Expr.Apply apply
            when apply.operands().stream().allMatch(operand -> operand.type() == Type.INT) ->
                operation(apply.op(), apply.operands().stream().map(this::of).toList());
            default -> unknown();
        };
    }

    private Polynomial operation(Op op, List<Polynomial> operands) {
        Polynomial first = operands.getFirst();
        int by = operands.getLast().constant();
        if (operands.size() == 2 && operands.getLast().isConstant()) {
            boolean shifts = op == Op.SHIFT_RIGHT || op == Op.SHIFT_RIGHT_UNSIGNED;
            if ((shifts || (op == Op.DIVIDE && by > 0))
                    && first.parts().count() <= LARGEST_FACTOR
                    && first.factors().allMatch(ScalarEvolution::isKnownAtLaunch)) {
                return Polynomial.of(Exprs.binary(op, first.toExpr(), Exprs.ofInt(by)), Polynomial::of);
            }
            // Low bits that only the constant can set carry nothing into the rest.
            int bits = shifts ? by & (Integer.SIZE - 1) : op == Op.AND ? Integer.numberOfTrailingZeros(~by) : 0;
            int free = Math.min(Math.min(bits, first.withoutConstant().lowZeros()), Integer.SIZE - 2);
            if (free > 0) {
                int low = first.constant() & ((1 << free) - 1);
                Polynomial rest = result(op, List.of(first.minus(Polynomial.of(low)), operands.getLast()), free);
                return shifts ? rest : rest.times(1 << free).plus(Polynomial.of(low));
            }
        }
        return result(op, operands, 0);
    }

    private Polynomial result(Op op, List<Polynomial> operands, int scale) {
        return results.computeIfAbsent(List.of(op, operands, scale), _ -> unknown());
    }

    private static Polynomial unknown() {
        return Polynomial.of(Variable.value("unknown", Type.INT).read());
    }
}
