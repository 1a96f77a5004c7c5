package dev.weft.processor.gpu;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.CountedLoop;
import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.TaintAnalysis;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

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

    private final CountedLoop loop;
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

    private SpeculateArithmetic(CountedLoop loop, GpuCosts costs, Intrinsics quick) {
        this.loop = loop;
        this.costs = costs;
        this.quick = quick;
        origin = loop.loop().origin();
    }

    static KernelIr apply(KernelIr kernel, GpuCosts costs, Intrinsics quick) {
        if (kernel.options().fastMath() || Stmts.walk(kernel.body()).noneMatch(SpeculateArithmetic::hasSlowPart)) {
            return kernel;
        }
        Declarations declarations = new Declarations(kernel.body(), _ -> true);
        return kernel.withBody(list(
                kernel.body(),
                BarrierSlice.steering(kernel),
                loop -> new SpeculateArithmetic(loop, costs, quick).batches(declarations.carriedBy(loop.work()))));
    }

    /** Items leave the batches at different times, but must run together whatever leads them to the same barriers. */
    private static List<Stmt> list(List<Stmt> body, Predicate<Stmt> steers, Function<CountedLoop, Stmt> batches) {
        return body.stream()
                .map(stmt -> (stmt instanceof Stmt.Loop loop && !steers.test(loop) && gains(loop)
                                ? CountedLoop.of(loop).map(batches)
                                : Optional.<Stmt>empty())
                        .orElseGet(() -> Stmts.mapBodies(stmt, inner -> list(inner, steers, batches))))
                .toList();
    }

    private static boolean gains(Stmt.Loop loop) {
        return loop.hint() == Stmt.Hint.NONE
                && Stmts.walk(loop.body())
                        .allMatch(stmt -> stmt instanceof Stmt.Assign
                                || stmt instanceof Stmt.LoadVector
                                || stmt instanceof Stmt.If
                                || stmt instanceof Stmt.Fault)
                && Stmts.walk(loop.body()).anyMatch(SpeculateArithmetic::hasSlowPart)
                && !steersAnAccess(loop.body());
    }

    /** A wrong result lives until its batch ends, and could meanwhile fail a check, or send a load out of bounds. */
    private static boolean steersAnAccess(List<Stmt> body) {
        TaintAnalysis results = new TaintAnalysis(body, SpeculateArithmetic::hasSlowPart);
        Predicate<Expr> isDoubtful = expr -> hasSlowPart(expr) || results.reaches(expr);
        return Stmts.walk(body, Stmt.If.class)
                        .anyMatch(branch -> results.steers(branch)
                                && Stmts.walk(Stmts.concat(branch.then(), branch.otherwise()))
                                        .anyMatch(stmt -> stmt instanceof Stmt.Fault
                                                || Stmts.addresses(stmt)
                                                        .findAny()
                                                        .isPresent()))
                || Stmts.walk(body).flatMap(Stmts::addresses).anyMatch(at -> isDoubtful.test(at.index()))
                || Stmts.expressions(body)
                        .anyMatch(expr -> expr instanceof Expr.Select(Expr condition, Expr one, Expr other)
                                && isDoubtful.test(condition)
                                && (Exprs.hasLoad(one) || Exprs.hasLoad(other)));
    }

    private Stmt batches(Set<Variable> carried) {
        int iterations = costs.batch(loop.work());
        if (iterations == 1) {
            return loop.loop();
        }
        Variable credit = Variable.mutable("credit", Type.INT);
        Variable turn = Variable.mutable("turn", Type.INT);
        List<Stmt> batch = new ArrayList<>();
        List<Stmt> again = new ArrayList<>();
        for (Variable variable : carried) {
            again.add(assign(variable, Stmts.define(batch, origin, variable.name() + "_before", variable.read())));
        }
        Expr offset =
                Exprs.binary(Op.MULTIPLY, loop.step(), Exprs.convert(loop.step().type(), turn.read()));
        List<Stmt> exact = Stmts.concat(
                loop.iteration(Exprs.binary(Op.ADD, loop.counter().read(), offset)), List.of(add(turn, 1)));
        again.add(assign(turn, Exprs.ofInt(0)));
        again.add(new Stmt.Loop(
                origin, new Label("again"), turn.read().is(Op.LESS, iterations), exact, Stmt.Hint.ROLLED, true));
        again.add(add(credit, -costs.priceOfAMiss()));

        batch.add(assign(sure, Exprs.TRUE));
        IntStream.range(0, iterations).forEach(each -> batch.addAll(quicken(loop.iteration(loop.after(each)))));
        batch.add(new Stmt.If(origin, quick.allInStep.call(sure.read()), List.of(add(credit, 1)), again));
        batch.add(assign(loop.counter(), loop.after(iterations)));

        Expr goesOn = Exprs.and(loop.hasRoomFor(iterations), credit.read().is(Op.GREATER_OR_EQUAL, 0));
        Stmt rest = Stmts.duplicate(List.of(loop.loop().withHint(Stmt.Hint.ROLLED)), Map.of())
                .getFirst();
        return new Stmt.If(
                origin,
                quick.isAvailable,
                List.of(
                        assign(credit, Exprs.ofInt(MISSES_ALLOWED * costs.priceOfAMiss())),
                        loop.rolled(new Label("batches"), goesOn, batch),
                        rest),
                List.of(loop.loop()));
    }

    private List<Stmt> quicken(List<Stmt> body) {
        return Stmts.rewrite(body, stmt -> {
            List<Stmt> result = new ArrayList<>();
            Stmt rest = Stmts.mapOperands(
                    stmt, operand -> operand.rewriteStrict(expr -> quicken(expr, stmt.origin(), result)));
            result.add(rest);
            return result;
        });
    }

    /** Works out a slow operation ahead of its statement. */
    private Expr quicken(Expr expr, Origin at, List<Stmt> ahead) {
        if (!(expr instanceof Expr.Apply slow) || !isSlow(slow)) {
            return expr;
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

    /** Whether {@link #quicken(List)} would change it. */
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
