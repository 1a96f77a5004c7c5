package dev.weft.processor.version;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.CountedLoop;
import dev.weft.processor.analysis.Interval;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Tests ahead of a loop the indices that move in step with its counter, at the first iteration and the last. If they
 * pass, a copy without those checks runs. This takes the loops whose bounds the host cannot know, such as a sparse row's.
 */
public final class PredicateLoops {
    private final CountedLoop loop;
    private final List<Stmt> ahead = new ArrayList<>();
    private final Set<Variable> changing;

    /** What the body has defined so far, in terms of the counter and of what never changes. */
    private final Map<Variable, Expr> definitions = new HashMap<>();

    private final Set<Expr> tests = new LinkedHashSet<>();

    private PredicateLoops(CountedLoop loop) {
        this.loop = loop;
        changing = Stmts.assigned(loop.loop().body());
        changing.remove(loop.counter());
    }

    /** Takes only the loops that are {@code worthIt}, since each then stands twice. */
    public static KernelIr apply(KernelIr kernel, Predicate<Stmt.Loop> worthIt) {
        return Stmts.has(kernel.body(), Stmt.Fault.class)
                ? kernel.withBody(list(kernel.body(), BarrierSlice.steering(kernel), worthIt))
                : kernel;
    }

    private static List<Stmt> list(List<Stmt> body, Predicate<Stmt> steers, Predicate<Stmt.Loop> worthIt) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt original : body) {
            Stmt stmt = Stmts.mapBodies(original, inner -> list(inner, steers, worthIt));
            result.add(
                    stmt instanceof Stmt.Loop loop
                                    && loop.hint() == Stmt.Hint.NONE
                                    && !steers.test(original)
                                    && worthIt.test(loop)
                            ? CountedLoop.of(loop)
                                    .flatMap(counted -> new PredicateLoops(counted).version(original))
                                    .orElse(stmt)
                            : stmt);
        }
        return result;
    }

    private Optional<Stmt> version(Stmt asWritten) {
        Origin origin = asWritten.origin();
        Expr travel = travel(origin);
        int testsOfTheLoop = tests.size();
        List<Stmt> body = withoutChecks(loop.loop().body(), travel);
        if (tests.size() == testsOfTheLoop) {
            return Optional.empty();
        }
        List<Stmt> slow = Stmts.map(
                Stmts.duplicate(List.of(asWritten), Map.of()),
                stmt -> stmt instanceof Stmt.Loop inner && !inner.unroll() ? inner.withHint(Stmt.Hint.ROLLED) : stmt);
        Expr passes = tests.stream().reduce(Exprs.TRUE, Exprs::and);
        ahead.add(new Stmt.If(origin, passes, List.of(loop.loop().withBody(body)), slow));
        return Optional.of(new Stmt.If(origin, loop.loop().condition(), ahead, List.of()));
    }

    /** A branch on the counter or on arguments may be what keeps an index in bounds, as a branch on loaded data seldom is. */
    private List<Stmt> withoutChecks(List<Stmt> body, Expr travel) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Assign assign && !assign.target().isMutable()) {
                expanded(assign.value()).ifPresent(value -> definitions.put(assign.target(), value));
            }
            if (!(stmt instanceof Stmt.If branch)) {
                result.add(stmt);
            } else if (Stmts.check(branch).isEmpty() && !branch.condition().has(this::isForeseeable)) {
                result.add(Stmts.mapBodies(branch, side -> withoutChecks(side, travel)));
            } else if (!Stmts.isIndexCheck(branch) || !isTested(branch, travel)) {
                result.add(branch);
            }
        }
        return result;
    }

    /** Whether it is a condition that could be worked out ahead of the loop, for any value of the counter. */
    private boolean isForeseeable(Expr expr) {
        return expr.type() == Type.BOOLEAN && expanded(expr).isPresent();
    }

    /** How far the counter gets from its start, as an {@code int}. If its step is not a constant, it may not get so far. */
    private Expr travel(Origin origin) {
        Type type = loop.limit().type();
        Expr distance = Stmts.define(ahead, origin, "distance", loop.distance());
        tests.add(distance.is(Op.IN_BOUNDS, Integer.MAX_VALUE));
        Expr stride = Exprs.convert(type, loop.rises() ? loop.step() : Exprs.unary(Op.NEGATE, loop.step()));
        tests.add(stride.is(Op.GREATER, 0));
        if (loop.wraps()) {
            Interval all = Interval.all(loop.counter().type());
            tests.add(
                    loop.rises()
                            ? loop.limit()
                                    .is(
                                            Op.LESS_OR_EQUAL,
                                            Exprs.binary(Op.SUBTRACT, Exprs.integer(type, all.high()), stride))
                            : loop.limit()
                                    .is(
                                            Op.GREATER_OR_EQUAL,
                                            Exprs.binary(Op.ADD, Exprs.integer(type, all.low()), stride)));
        }
        Expr most = Exprs.binary(Op.SUBTRACT, distance.toInt(), Exprs.ofInt(loop.includesLimit() ? 0 : 1));
        Expr exact = stride instanceof Expr.Constant
                ? Exprs.binary(Op.SUBTRACT, most, Exprs.binary(Op.REMAINDER, most, stride.toInt()))
                : most;
        return Stmts.define(ahead, origin, "travel", loop.rises() ? exact : Exprs.unary(Op.NEGATE, exact));
    }

    private Optional<Expr> expanded(Expr value) {
        return Optional.of(value.substitute(read -> definitions.getOrDefault(read, read.read())))
                .filter(whole -> !Exprs.hasLoad(whole)
                        && SymbolicBounds.isSmall(whole)
                        && Exprs.reads(whole).noneMatch(changing::contains));
    }

    /**
     * In wrapping arithmetic an index is its first value plus a multiple of its slope. So if that sum is in bounds at both
     * ends, where it is worked out without wrapping, the index is that sum throughout.
     */
    private boolean isTested(Stmt.If check, Expr travel) {
        if (!(expanded(Exprs.not(check.condition())).orElse(null) instanceof Expr.Apply test)
                || test.op() != Op.IN_BOUNDS
                || moves(test.second())) {
            return false;
        }
        Expr index = Exprs.unwidened(test.first());
        Expr slope = slope(index).map(Exprs::speculated).orElse(null);
        if (slope == null) {
            return false;
        }
        Expr first = Stmts.hold(ahead, check.origin(), "first", Exprs.speculated(test.first()));
        Expr length = Exprs.speculated(test.second());
        tests.add(first.is(Op.IN_BOUNDS, length));
        tests.add(slope.toLong().is(Op.EQUAL, slope.toInt().toLong()));
        Expr rise = Exprs.binary(Op.MULTIPLY, slope.toInt().toLong(), travel.toLong());
        Expr last = Exprs.binary(Op.ADD, first.toLong(), rise);
        tests.add(last.is(Op.IN_BOUNDS, length.toLong()));
        if (!index.type().equals(test.first().type())) {
            tests.add(length.is(Op.LESS_OR_EQUAL, Integer.MAX_VALUE));
        }
        return true;
    }

    private boolean moves(Expr expr) {
        return Exprs.reads(expr).anyMatch(loop.counter()::equals);
    }

    /** What it gains as the counter gains 1. */
    private Optional<Expr> slope(Expr expr) {
        if (!moves(expr) || expr instanceof Expr.Read) {
            return Optional.of(Exprs.integer(expr.type(), moves(expr) ? 1 : 0));
        }
        if (!(expr instanceof Expr.Apply apply) || !apply.first().type().isInteger()) {
            return Optional.empty();
        }
        Expr left = apply.first();
        Expr right = apply.operands().getLast();
        Op op = apply.op().wrapping();
        return switch (op) {
            // Widening what may have wrapped would bend the line.
            case CONVERT ->
                apply.type() == Type.INT || left instanceof Expr.Read
                        ? slope(left).map(of -> Exprs.convert(apply.type(), of))
                        : Optional.empty();
            case ADD, SUBTRACT -> slope(left).flatMap(a -> slope(right).map(b -> Exprs.binary(op, a, b)));
            case MULTIPLY ->
                moves(left) && moves(right)
                        ? Optional.empty()
                        : slope(moves(left) ? left : right).map(of -> Exprs.binary(op, of, moves(left) ? right : left));
            case SHIFT_LEFT -> moves(right) ? Optional.empty() : slope(left).map(of -> Exprs.binary(op, of, right));
            default -> Optional.empty();
        };
    }
}
