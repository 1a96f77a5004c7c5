package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A loop that steps a counter towards a limit, and is left in no other way but by a fault. Neither the step nor the limit
 * changes meanwhile. A step that is not a constant may turn out to have any sign.
 *
 * @param step what is added to the counter
 * @param relation in which the counter stands to the limit for as long as the loop goes on
 * @param limit of the counter's type, or a {@code long}
 * @param wraps whether stepping may overflow
 */
public record CountedLoop(Stmt.Loop loop, Variable counter, Expr step, Op relation, Expr limit, boolean wraps) {
    public static Optional<CountedLoop> of(Stmt.Loop loop) {
        Stmt.Assign last = InductionVariable.step(loop).orElse(null);
        if (last == null
                || !(loop.condition() instanceof Expr.Apply test)
                || !test.op().isOrdering()
                || !Flow.escapes(loop.body()).isEmpty()) {
            return Optional.empty();
        }
        boolean isFirst = Exprs.unwidened(test.first()).equals(last.target().read());
        Expr limit = isFirst ? test.second() : test.first();
        if (!isInvariant(limit, loop)
                || !(isFirst
                        || Exprs.unwidened(test.second()).equals(last.target().read()))) {
            return Optional.empty();
        }
        return stride(last, loop)
                .map(step -> new CountedLoop(
                        loop,
                        last.target(),
                        step,
                        isFirst ? test.op() : test.op().mirrored(),
                        last.target().type() == Type.INT ? Exprs.unwidened(limit) : limit,
                        !((Expr.Apply) update(last)).op().is(Op.Trait.NO_WRAP)))
                .filter(found -> !(found.step instanceof Expr.Constant by)
                        ? found.rises()
                        : Long.signum(by.bits()) == (found.rises() ? 1 : -1) && by.bits() == (short) by.bits());
    }

    /** What an assignment adds to its variable, if the loop changes that nowhere else, nor the amount. */
    static Optional<Expr> stride(Stmt.Assign step, Stmt.Loop loop) {
        if (!(update(step) instanceof Expr.Apply update)
                || !update.type().isInteger()
                || !update.op().isInfix()
                || !update.first().equals(step.target().read())) {
            return Optional.empty();
        }
        Optional<Expr> amount = switch (update.op().wrapping()) {
            case ADD -> Optional.of(update.second());
            case SUBTRACT -> Optional.of(Exprs.unary(Op.NEGATE, update.second()));
            default -> Optional.empty();
        };
        return amount.filter(by -> isInvariant(by, loop)
                && Stmts.walk(loop.body())
                                .filter(stmt -> Stmts.targets(stmt).contains(step.target()))
                                .count()
                        == 1);
    }

    /** Java adds a {@code long} to an {@code int} by widening the one and narrowing the sum. */
    private static Expr update(Stmt.Assign step) {
        return step.value() instanceof Expr.Apply cast
                        && cast.op() == Op.CONVERT
                        && cast.type() == Type.INT
                        && cast.first().type() == Type.LONG
                ? Exprs.truncated(cast.first())
                : step.value();
    }

    private static boolean isInvariant(Expr expr, Stmt.Loop loop) {
        return expr instanceof Expr.Constant
                || (!Exprs.hasLoad(expr) && Exprs.reads(expr).noneMatch(Stmts.assigned(loop.body())::contains));
    }

    public boolean rises() {
        return relation == Op.LESS || relation == Op.LESS_OR_EQUAL;
    }

    public boolean includesLimit() {
        return relation == Op.LESS_OR_EQUAL || relation == Op.GREATER_OR_EQUAL;
    }

    /** The body, without the step. */
    public List<Stmt> work() {
        return loop.body().subList(0, loop.body().size() - 1);
    }

    /** The counter so many iterations from now, were they all to run. */
    public Expr after(int iterations) {
        return Exprs.binary(
                Op.ADD, counter.read(), Exprs.binary(Op.MULTIPLY, step, Exprs.integer(step.type(), iterations)));
    }

    /** The loop's condition, for another value of the counter. */
    public Expr goesOnAt(Expr value) {
        return loop.condition().substitute(read -> read.equals(counter) ? value : read.read());
    }

    /** How far the counter is from the limit. It is negative if that is too far for the limit's type. */
    public Expr distance() {
        Expr here = Exprs.convert(limit.type(), counter.read());
        return rises() ? Exprs.binary(Op.SUBTRACT, limit, here) : Exprs.binary(Op.SUBTRACT, here, limit);
    }

    /** A condition under which at least so many iterations remain. */
    public Expr hasRoomFor(int iterations) {
        Expr stride = Exprs.convert(limit.type(), rises() ? step : Exprs.unary(Op.NEGATE, step));
        Expr isModest = Exprs.binary(Op.IN_BOUNDS, stride, Exprs.integer(limit.type(), Integer.MAX_VALUE / iterations));
        Expr span = Exprs.binary(Op.MULTIPLY, stride, Exprs.integer(limit.type(), iterations - 1));
        return Exprs.and(
                loop.condition(),
                Exprs.and(isModest, distance().is(includesLimit() ? Op.GREATER_OR_EQUAL : Op.GREATER, span)));
    }

    /** A copy of the {@link #work}, for a value of the counter. */
    public List<Stmt> iteration(Expr value) {
        Variable own = Variable.value(counter.name(), counter.type());
        return Stmts.concat(
                List.of(new Stmt.Assign(loop.origin(), own, value)), Stmts.duplicate(work(), Map.of(counter, own)));
    }

    /** A loop that does this one's work in another way, and is not to be unrolled further. */
    public Stmt rolled(Label label, Expr condition, List<Stmt> body) {
        return new Stmt.Loop(loop.origin(), label, condition, body, Stmt.Hint.ROLLED, loop.brief());
    }

    /** So many iterations, which must remain, and the step past them. */
    public List<Stmt> batch(int iterations) {
        List<Stmt> batch = new ArrayList<>();
        IntStream.range(0, iterations).forEach(turn -> batch.addAll(iteration(after(turn))));
        batch.add(new Stmt.Assign(loop.origin(), counter, after(iterations)));
        return batch;
    }
}
