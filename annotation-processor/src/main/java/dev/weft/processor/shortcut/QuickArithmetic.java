package dev.weft.processor.shortcut;

import dev.weft.processor.analysis.Counter;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Lets a GPU overlap the iterations of a loop that divides {@code float}s or takes their roots. NVIDIA rounds those
 * correctly in five or six instructions, but first branches to other code for extreme operands, and nothing is scheduled
 * across that branch.
 *
 * <p>A new loop goes first, and runs batches of iterations with just those instructions, noting whether any operand was
 * extreme. If one was, the warp runs the batch again as written. The loop as written takes the iterations that are left.
 */
final class QuickArithmetic {
    /** The best of 4, 8, 12 and 16 on an H100, for the forces between bodies. */
    private static final int ITERATIONS = 8;

    /** In expressions. */
    private static final int LARGEST_BODY = 200;

    private static final int LARGEST_KERNEL = 1000;

    /**
     * A warp earns 1 for a batch, and pays this for running one again. In debt it gives up on batches, so data that is
     * full of zeros costs little more than it would have.
     */
    private static final int PRICE_OF_A_MISS = 4;

    /** Enough for each item of a warp to meet itself once, as a body does among the others. */
    private static final int FIRST_CREDIT = 5 * PRICE_OF_A_MISS;

    /** Above these, neither a remainder nor a result can be subnormal. Other extreme operands give NaN or zero. */
    private static final Expr LEAST_IN_DIVISION = Exprs.real(Type.FLOAT, 0x1p-100);

    private static final Expr LEAST_ROOT = Exprs.real(Type.FLOAT, 0x1p-50);

    private static final int FRACTION_BITS = 0x7F_FFFF;

    private final Stmt.Loop loop;
    private final Origin origin;

    /** Whether no operand of the batch has been extreme so far. */
    private final Variable sure = new Variable("sure", Type.BOOLEAN, Variable.Kind.MUTABLE);

    private QuickArithmetic(Stmt.Loop loop) {
        this.loop = loop;
        origin = loop.origin();
    }

    /** A kernel with these batches is built for 64 registers, which a long one or a private array might overflow. */
    static boolean suits(KernelIr kernel) {
        return !kernel.signature().options().fastMath()
                && Stmts.expressions(kernel.body()).count() <= LARGEST_KERNEL
                && MemoryUse.in(kernel.body(), Memory.Space.PRIVATE::equals).isEmpty();
    }

    /** Nothing, unless the loop gains. {@code carried} are the variables that carry values out of an iteration. */
    static List<Stmt> ahead(Stmt.Loop loop, List<Variable> carried) {
        boolean onlyComputes =
                Stmts.walk(loop.body()).allMatch(stmt -> stmt instanceof Stmt.Assign || stmt instanceof Stmt.If);
        boolean gains = onlyComputes
                && !loop.unroll()
                && Stmts.expressions(loop.body()).count() <= LARGEST_BODY
                && Stmts.walk(loop.body())
                        .flatMap(stmt -> Stmts.operands(stmt).stream())
                        .anyMatch(QuickArithmetic::hasSlowPart);
        // A wrong result lives until its batch ends, and could meanwhile send an unchecked load out of bounds.
        return wholeBatchRemains(loop)
                .filter(_ -> gains && !Influence.reachesALoad(loop.body(), QuickArithmetic::hasSlowPart))
                .map(remains -> List.of(new QuickArithmetic(loop).batches(remains, carried)))
                .orElse(List.of());
    }

    /** For a counter that rises by a constant to a limit. A difference that wraps is negative, and so too small. */
    private static Optional<Expr> wholeBatchRemains(Stmt.Loop loop) {
        Stmt.Assign step = Counter.step(loop).orElse(null);
        if (step != null
                && step.value() instanceof Expr.Apply sum
                && sum.op().wrapping() == Op.ADD
                && sum.first().equals(step.target().read())
                && sum.second() instanceof Expr.Constant stride
                && stride.bits() > 0
                && stride.bits() <= Integer.MAX_VALUE / ITERATIONS
                && loop.condition() instanceof Expr.Apply test
                && (test.op() == Op.LESS || test.op() == Op.LESS_OR_EQUAL)
                && Exprs.unwidened(test.first()).equals(sum.first())
                && Exprs.reads(test.second()).noneMatch(Stmts.reassigned(loop.body())::contains)) {
            Expr room = Exprs.binary(Op.SUBTRACT, test.second(), test.first());
            Expr needed = Exprs.integer(room.type(), (ITERATIONS - 1) * stride.bits());
            return Optional.of(Exprs.and(test, Exprs.binary(Op.GREATER, room, needed)));
        }
        return Optional.empty();
    }

    private Stmt batches(Expr remains, List<Variable> carried) {
        Variable credit = new Variable("credit", Type.INT, Variable.Kind.MUTABLE);
        List<Stmt> batch = new ArrayList<>();
        List<Stmt> again = new ArrayList<>();
        for (Variable variable : carried) {
            Variable before = new Variable(variable.name() + "_before", variable.type(), Variable.Kind.VALUE);
            batch.add(assign(before, variable.read()));
            again.add(assign(variable, before.read()));
        }
        again.addAll(Repeat.rolled(origin, "iteration", ITERATIONS, _ -> iteration(carried)));
        again.add(add(credit, -PRICE_OF_A_MISS));
        batch.add(assign(sure, Exprs.TRUE));
        batch.addAll(Repeat.unrolled(origin, "iteration", ITERATIONS, _ -> quicken(iteration(carried))));
        batch.add(new Stmt.If(origin, Exprs.unary(Op.ALL_IN_STEP, sure.read()), List.of(add(credit, 1)), again));
        Expr goesOn = Exprs.and(remains, Exprs.binary(Op.GREATER_OR_EQUAL, credit.read(), Exprs.ofInt(0)));
        return Stmts.when(
                origin,
                Builtin.HAS_QUICK_ARITHMETIC.query(),
                assign(credit, Exprs.ofInt(FIRST_CREDIT)),
                new Stmt.Loop(origin, new Label("batches"), goesOn, batch, false, loop.brief()));
    }

    /** A copy of the loop's body, with variables of its own but for those that are carried. */
    private List<Stmt> iteration(List<Variable> carried) {
        Map<Variable, Variable> copies = Stmts.walk(loop.body(), Stmt.Assign.class)
                .map(Stmt.Assign::target)
                .distinct()
                .filter(variable -> !carried.contains(variable))
                .collect(Collectors.toMap(variable -> variable, Variable::another));
        UnaryOperator<Variable> own = variable -> copies.getOrDefault(variable, variable);
        return Stmts.rewrite(loop.body(), original -> {
            Stmt stmt = Stmts.mapOperands(
                    original,
                    operand -> operand.substitute(read -> own.apply(read).read()));
            return List.of(
                    stmt instanceof Stmt.Assign assign
                            ? new Stmt.Assign(assign.origin(), own.apply(assign.target()), assign.value())
                            : stmt);
        });
    }

    private List<Stmt> quicken(List<Stmt> body) {
        return Stmts.rewrite(body, stmt -> {
            List<Stmt> result = new ArrayList<>();
            Stmt rest = Stmts.mapOperands(stmt, operand -> quicken(operand, stmt.origin(), result));
            result.add(rest);
            return result;
        });
    }

    /** Works out the slow parts of the expression ahead of it. What a {@code ? :} may skip stays as it is. */
    private Expr quicken(Expr expr, Origin at, List<Stmt> ahead) {
        if (expr instanceof Expr.Select select) {
            return Exprs.select(quicken(select.condition(), at, ahead), select.ifTrue(), select.ifFalse());
        }
        Expr outer = expr.mapOperands(operand -> quicken(operand, at, ahead));
        if (!(outer instanceof Expr.Apply slow) || !isSlow(slow)) {
            return outer;
        }
        if (slow.op() == Op.SQRT) {
            Expr root = Stmts.define(ahead, at, "root", Exprs.unary(Op.QUICK_SQRT, slow.first()));
            ahead.add(requireAtLeast(root, LEAST_ROOT, at));
            return root;
        }
        Expr dividend = Stmts.define(ahead, at, "dividend", slow.first());
        Expr quotient = Stmts.define(ahead, at, "quotient", Exprs.binary(Op.QUICK_DIVIDE, dividend, slow.second()));
        ahead.add(requireAtLeast(Exprs.unary(Op.ABS, dividend), LEAST_IN_DIVISION, at));
        ahead.add(requireAtLeast(Exprs.unary(Op.ABS, quotient), LEAST_IN_DIVISION, at));
        return quotient;
    }

    /** Whether {@link #quicken(Expr, Origin, List)} would change it. */
    private static boolean hasSlowPart(Expr expr) {
        return expr instanceof Expr.Select select
                ? hasSlowPart(select.condition())
                : (expr instanceof Expr.Apply apply && isSlow(apply))
                        || expr.operands().stream().anyMatch(QuickArithmetic::hasSlowPart);
    }

    /** Drivers multiply in place of dividing by a power of two. */
    private static boolean isSlow(Expr.Apply apply) {
        return apply.type() == Type.FLOAT
                && (apply.op() == Op.SQRT || (apply.op() == Op.DIVIDE && !isPowerOfTwo(apply.second())));
    }

    private static boolean isPowerOfTwo(Expr divisor) {
        return divisor instanceof Expr.Constant constant && (constant.bits() & FRACTION_BITS) == 0;
    }

    private Stmt requireAtLeast(Expr value, Expr least, Origin at) {
        Expr holds = Exprs.binary(Op.GREATER_OR_EQUAL, value, least);
        return new Stmt.Assign(at, sure, Exprs.binary(Op.AND, sure.read(), holds));
    }

    private Stmt add(Variable variable, int amount) {
        return assign(variable, Exprs.binary(Op.ADD, variable.read(), Exprs.ofInt(amount)));
    }

    private Stmt assign(Variable target, Expr value) {
        return new Stmt.Assign(origin, target, value);
    }
}
