package dev.weft.processor.gpu;

import dev.weft.processor.analysis.InductionVariable;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.TaintAnalysis;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lets a GPU overlap the iterations of a loop that divides {@code float}s or takes their roots. NVIDIA rounds those
 * correctly in five or six instructions, but first branches to other code for extreme operands, and nothing is scheduled
 * across that branch.
 *
 * <p>A new loop goes first, and runs batches of iterations with just those instructions, noting whether any operand was
 * extreme. If one was, the warp runs the batch again as written. The loop as written takes the iterations that are left.
 */
public final class SpeculateArithmetic {

    /** Enough for each item of a warp to meet itself once, as a body does among the others. */
    private static final int MISSES_ALLOWED = 5;

    /** Above these, neither a remainder nor a result can be subnormal. Other extreme operands give NaN or zero. */
    private static final Expr LEAST_IN_DIVISION = Exprs.real(Type.FLOAT, 0x1p-100);

    private static final Expr LEAST_ROOT = Exprs.real(Type.FLOAT, 0x1p-50);

    private static final int FRACTION_BITS = 0x7F_FFFF;

    private final Stmt.Loop loop;
    private final Origin origin;
    private final GpuCosts costs;
    private final Intrinsics quick;

    /** Whether no operand of the batch has been extreme so far. */
    private final Variable sure = Variable.mutable("sure", Type.BOOLEAN);

    /**
     * A target's own operations.
     *
     * @param isAvailable whether the device has the others
     * @param divide correctly rounded unless an operand is extreme, as is {@code sqrt}
     * @param allInStep whether a condition holds for this item, and for any others that happen to run in step with it
     */
    public record Intrinsics(Expr isAvailable, Routine divide, Routine sqrt, Routine allInStep) {}

    private SpeculateArithmetic(Stmt.Loop loop, GpuCosts costs, Intrinsics quick) {
        this.loop = loop;
        this.costs = costs;
        this.quick = quick;
        origin = loop.origin();
    }

    /** A private array might overflow the registers too. */
    static Optional<KernelIr> apply(KernelIr kernel, GpuCosts costs, Intrinsics quick) {
        boolean suits = !kernel.options().fastMath()
                && Stmts.size(kernel.body()) <= costs.speculatedSize()
                && MemoryUse.in(kernel.body(), Memory.Space.PRIVATE::equals).isEmpty();
        return Batches.apply(
                kernel,
                loop -> suits && gains(loop, costs),
                (loop, carried) -> new SpeculateArithmetic(loop, costs, quick).batches(carried));
    }

    private static boolean gains(Stmt.Loop loop, GpuCosts costs) {
        return !loop.unroll()
                && Stmts.walk(loop.body()).allMatch(stmt -> stmt instanceof Stmt.Assign || stmt instanceof Stmt.If)
                && Stmts.size(loop.body()) <= costs.arithmeticBatchSize()
                && Stmts.walk(loop.body()).anyMatch(SpeculateArithmetic::hasSlowPart)
                && wholeBatchRemains(loop, costs.batchIterations()).isPresent()
                && !steersALoad(loop.body());
    }

    /** A wrong result lives until its batch ends, and could meanwhile send an unchecked load out of bounds. */
    private static boolean steersALoad(List<Stmt> body) {
        TaintAnalysis results = new TaintAnalysis(body, SpeculateArithmetic::hasSlowPart);
        Predicate<Expr> isDoubtful = expr -> hasSlowPart(expr) || results.reaches(expr);
        return Stmts.walk(body, Stmt.If.class)
                        .anyMatch(branch -> results.steers(branch)
                                && !MemoryUse.read(Stmts.concat(branch.then(), branch.otherwise()))
                                        .isEmpty())
                || Stmts.expressions(body).anyMatch(expr -> switch (expr) {
                    case Expr.Load(Address at) -> isDoubtful.test(at.index());
                    case Expr.Select(Expr condition, Expr one, Expr other) ->
                        isDoubtful.test(condition)
                                && Stream.of(one, other)
                                        .flatMap(Exprs::loads)
                                        .findAny()
                                        .isPresent();
                    default -> false;
                });
    }

    /** For a counter that rises by a constant to a limit. A difference that wraps is negative, and so too small. */
    private static Optional<Expr> wholeBatchRemains(Stmt.Loop loop, int iterations) {
        Stmt.Assign step = InductionVariable.step(loop).orElse(null);
        if (step != null
                && step.value() instanceof Expr.Apply sum
                && sum.op().wrapping() == Op.ADD
                && sum.first().equals(step.target().read())
                && sum.second() instanceof Expr.Constant stride
                && stride.bits() > 0
                && stride.bits() <= Integer.MAX_VALUE / iterations
                && loop.condition() instanceof Expr.Apply test
                && (test.op() == Op.LESS || test.op() == Op.LESS_OR_EQUAL)
                && Exprs.unwidened(test.first()).equals(sum.first())
                && Exprs.reads(test.second()).noneMatch(Stmts.reassigned(loop.body())::contains)) {
            Expr room = Exprs.binary(Op.SUBTRACT, test.second(), test.first());
            Expr needed = Exprs.integer(room.type(), (iterations - 1) * stride.bits());
            return Optional.of(Exprs.and(test, room.is(Op.GREATER, needed)));
        }
        return Optional.empty();
    }

    private Stmt batches(List<Variable> carried) {
        int iterations = costs.batchIterations();
        Expr remains = wholeBatchRemains(loop, iterations).orElseThrow();
        Variable credit = Variable.mutable("credit", Type.INT);
        List<Stmt> batch = new ArrayList<>();
        List<Stmt> again = new ArrayList<>();
        for (Variable variable : carried) {
            Variable before = Variable.value(variable.name() + "_before", variable.type());
            batch.add(assign(before, variable.read()));
            again.add(assign(variable, before.read()));
        }
        again.addAll(Stmts.repeat(origin, "iteration", iterations, Stmt.Hint.NONE, _ -> iteration(carried)));
        again.add(add(credit, -costs.priceOfAMiss()));
        batch.add(assign(sure, Exprs.TRUE));
        batch.addAll(Stmts.repeat(origin, "iteration", iterations, Stmt.Hint.UNROLL, _ -> quicken(iteration(carried))));
        batch.add(new Stmt.If(origin, quick.allInStep.call(sure.read()), List.of(add(credit, 1)), again));
        Expr goesOn = Exprs.and(remains, credit.read().is(Op.GREATER_OR_EQUAL, 0));
        return Stmts.when(
                origin,
                quick.isAvailable,
                assign(credit, Exprs.ofInt(MISSES_ALLOWED * costs.priceOfAMiss())),
                new Stmt.Loop(origin, new Label("batches"), goesOn, batch, Stmt.Hint.NONE, loop.brief()));
    }

    /** A copy of the loop's body, with variables of its own but for those that are carried. */
    private List<Stmt> iteration(List<Variable> carried) {
        Map<Variable, Variable> copies = new HashMap<>();
        Stmts.assigned(loop.body()).forEach(old -> copies.put(old, carried.contains(old) ? old : old.another()));
        return Stmts.copy(loop.body(), copies);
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
            Expr root = Stmts.define(ahead, at, "root", quick.sqrt.call(slow.first()));
            ahead.add(requireAtLeast(root, LEAST_ROOT, at));
            return root;
        }
        Expr dividend = Stmts.define(ahead, at, "dividend", slow.first());
        Expr quotient = Stmts.define(ahead, at, "quotient", quick.divide.call(dividend, slow.second()));
        ahead.add(requireAtLeast(Exprs.unary(Op.ABS, dividend), LEAST_IN_DIVISION, at));
        ahead.add(requireAtLeast(Exprs.unary(Op.ABS, quotient), LEAST_IN_DIVISION, at));
        return quotient;
    }

    private static boolean hasSlowPart(Stmt stmt) {
        return Stmts.operands(stmt).stream().anyMatch(SpeculateArithmetic::hasSlowPart);
    }

    /** Whether {@link #quicken(Expr, Origin, List)} would change it. */
    private static boolean hasSlowPart(Expr expr) {
        return expr instanceof Expr.Select select
                ? hasSlowPart(select.condition())
                : (expr instanceof Expr.Apply apply && isSlow(apply))
                        || expr.operands().stream().anyMatch(SpeculateArithmetic::hasSlowPart);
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
        Expr holds = value.is(Op.GREATER_OR_EQUAL, least);
        return new Stmt.Assign(at, sure, Exprs.binary(Op.AND, sure.read(), holds));
    }

    private Stmt add(Variable variable, int amount) {
        return assign(variable, Exprs.binary(Op.ADD, variable.read(), Exprs.ofInt(amount)));
    }

    private Stmt assign(Variable target, Expr value) {
        return new Stmt.Assign(origin, target, value);
    }
}
