package dev.weft.processor.version;

import dev.weft.processor.analysis.Bisection;
import dev.weft.processor.analysis.KnownBits;
import dev.weft.processor.analysis.Polynomial;
import dev.weft.processor.analysis.SearchBudget;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Signature;
import dev.weft.processor.version.BoundsArithmetic.HostTerms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is known, at one point of a kernel, of the bounds of its integers. A variable stands for its definition, so a
 * branch on {@code x} also bounds an index that was worked out from {@code x} before it. Nothing is known of what was
 * loaded from memory.
 */
final class SymbolicBounds {
    private static final int LARGEST_EXPRESSION = 64;
    private static final int LARGEST_TABLE = 32;
    private static final int MOST_LIMITS_ON_A_VALUE = 16;

    private final BoundsArithmetic arithmetic;
    private final SearchBudget budget;
    private final KnownBits zeros;
    private final PositionBounds positions;
    private final Map<Variable, Expr> definitions = new HashMap<>();

    /** Of variables that have no definition to stand for, such as a loop's counter. */
    private final Map<Variable, Bounds> values = new HashMap<>();

    private final Map<Expr, List<Limit>> limits = new HashMap<>();
    private final List<HostPredicate> guards = new ArrayList<>();
    private final Map<Expr, Optional<Bounds>> answers = new HashMap<>();

    SymbolicBounds(BoundsArithmetic arithmetic, Signature signature, KnownBits zeros) {
        this(arithmetic, new SearchBudget(), zeros, new PositionBounds(arithmetic, signature));
    }

    private SymbolicBounds(
            BoundsArithmetic arithmetic, SearchBudget budget, KnownBits zeros, PositionBounds positions) {
        this.arithmetic = arithmetic;
        this.budget = budget;
        this.zeros = zeros;
        this.positions = positions;
    }

    SymbolicBounds copy() {
        SymbolicBounds copy = new SymbolicBounds(arithmetic, budget, zeros, positions);
        copy.definitions.putAll(definitions);
        copy.values.putAll(values);
        copy.limits.putAll(limits);
        copy.guards.addAll(guards);
        return copy;
    }

    SymbolicBounds assuming(Expr condition, boolean holds) {
        SymbolicBounds copy = copy();
        copy.assume(condition, holds);
        return copy;
    }

    /** Takes a branch's condition apart into limits on integers, and guards that the host can test. */
    void assume(Expr condition, boolean holds) {
        budget.spend(() -> {
            Expr fact = root(condition);
            assumeParts(fact, holds);
            return Optional.of(fact);
        });
    }

    private void assumeParts(Expr condition, boolean holds) {
        // A true "and", or a false "or", says the same of both its parts.
        Expr settled = Exprs.ofBoolean(!holds);
        switch (condition) {
            case Expr.Select(Expr first, Expr ifTrue, Expr ifFalse)
            when settled.equals(holds ? ifFalse : ifTrue) -> {
                assume(first, holds);
                assume(holds ? ifTrue : ifFalse, holds);
            }
            case Expr.Apply both
            when both.op() == (holds ? Op.AND : Op.OR) -> both.operands().forEach(part -> assume(part, holds));
            case Expr.Apply not when not.op() == Op.NOT -> assume(not.first(), !holds);
            case Expr.Query query
            when holds && query.builtin() == Builtin.IN_RANGE ->
                PositionBounds.IN_RANGE.forEach(part -> assume(part, true));
            default -> compare(holds ? condition : Exprs.not(condition));
        }
    }

    private void compare(Expr fact) {
        HostPredicate.of(fact, this).ifPresent(guards::add);
        if (fact instanceof Expr.Apply test && test.first().type().isInteger()) {
            Optional<Bounds> left = of(test.first());
            of(test.second()).ifPresent(right -> propagate(test.first(), new Limit(test.op(), right)));
            left.ifPresent(
                    bounds -> propagate(test.second(), new Limit(test.op().mirrored(), bounds)));
        }
    }

    /** A limit on {@code x + 1}, or on {@code i / width}, is also one on {@code x} or {@code i}. */
    private void propagate(Expr value, Limit limit) {
        if (limit(value, limit)
                && root(value) instanceof Expr.Apply apply
                && apply.op().arity() == 2) {
            of(apply.second())
                    .filter(Bounds::isPoint)
                    .flatMap(second -> of(value).flatMap(result -> arithmetic.firstOperand(apply.op(), result, second)))
                    .ifPresent(first -> propagate(apply.first(), new Limit(Op.EQUAL, first)));
        }
    }

    void assign(Variable variable, Expr value) {
        boolean recursive = Exprs.reads(value).anyMatch(variable::equals);
        Optional<Bounds> now = recursive ? of(value) : Optional.empty();
        forget(Set.of(variable));
        now.ifPresent(bounds -> assign(variable, bounds));
        if (!recursive && Exprs.loads(value).allMatch(SymbolicBounds::isTable)) {
            definitions.put(variable, value);
        }
    }

    void assign(Variable variable, Bounds bounds) {
        values.put(variable, bounds);
        answers.clear();
    }

    /** For variables that are about to change. */
    void forget(Set<Variable> variables) {
        if (variables.stream().anyMatch(variable -> variable.isMutable())) {
            definitions.keySet().removeAll(variables);
            values.keySet().removeAll(variables);
            definitions.values().removeIf(value -> Exprs.readsAny(value, variables));
            limits.keySet().removeIf(value -> Exprs.readsAny(value, variables));
            answers.clear();
        }
    }

    /** After a branch, a variable that it changed stands for a choice between what each side left in it. */
    void join(Expr condition, SymbolicBounds then, SymbolicBounds otherwise, Set<Variable> changed) {
        Expr test = lasting(
                condition.substitute(read -> changed.contains(read) ? definition(read, changed) : read.read()),
                changed);
        forget(changed);
        for (Variable variable : changed) {
            Expr choice =
                    Exprs.select(test, then.definition(variable, changed), otherwise.definition(variable, changed));
            if (isSmall(choice)) {
                definitions.put(variable, choice);
            }
        }
    }

    private Expr definition(Variable variable, Set<Variable> changed) {
        return lasting(definitions.getOrDefault(variable, variable.read()), changed);
    }

    /** The value, or a variable of which nothing is known if the value could since have changed. */
    private static Expr lasting(Expr value, Set<Variable> changed) {
        return !Exprs.hasLoad(value) && Exprs.reads(value).noneMatch(changed::contains)
                ? value
                : Variable.value("unknown", value.type()).read();
    }

    /** Returns whether that was worth keeping. */
    private boolean limit(Expr value, Limit limit) {
        List<Limit> before = limitsOn(value);
        if (before.size() == MOST_LIMITS_ON_A_VALUE
                || of(value).filter(bounds -> !bounds.isPoint()).isEmpty()) {
            return false;
        }
        limits.put(root(value), Stream.concat(before.stream(), Stream.of(limit)).toList());
        answers.clear();
        return true;
    }

    private List<Limit> limitsOn(Expr value) {
        return limits.getOrDefault(root(value), List.of());
    }

    /** The demands, made only of launches that can get here. */
    Preconditions ifReached(Preconditions demands) {
        for (HostPredicate guard : guards.reversed()) {
            demands = guard.demands().and(demands.onlyIf(guard.condition()));
        }
        return demands;
    }

    /** What the expression stands for, through names, calls and conversions. Those change nothing that has bounds. */
    private Expr root(Expr expr) {
        return switch (expr) {
            case Expr.Read(Variable variable)
            when definitions.containsKey(variable) -> root(definitions.getOrDefault(variable, expr));
            case Expr.Apply apply
            when apply.op() == Op.CONVERT
                    && apply.type().isInteger()
                    && apply.first().type().isInteger() -> root(apply.first());
            case Expr.Call call -> inlined(call).map(this::root).orElse(expr);
            default -> expr;
        };
    }

    Optional<Bounds> of(Expr expr) {
        if (!answers.containsKey(expr)) {
            answers.put(
                    expr,
                    expr.type().isInteger()
                            ? budget.spend(() -> derive(expr)).map(bounds -> tighten(bounds, expr))
                            : Optional.empty());
        }
        return answers.getOrDefault(expr, Optional.empty());
    }

    private Bounds tighten(Bounds derived, Expr expr) {
        Bounds bounds = isSmall(derived.asInt()) ? derived : derived.computedAs(expr.toInt());
        for (Limit limit : limits.getOrDefault(expr, List.of())) {
            bounds = arithmetic.onStride(limit.tighten(bounds, arithmetic.terms()), zeros.lowZeros(expr));
        }
        return bounds;
    }

    private Optional<Bounds> derive(Expr expr) {
        return switch (expr) {
            case Expr.Constant _ -> arithmetic.known(expr);
            case Expr.Read(Variable variable) when variable.isParameter() -> arithmetic.known(expr);
            case Expr.Read(Variable variable) ->
                Optional.ofNullable(definitions.get(variable))
                        .flatMap(this::of)
                        .or(() -> Optional.ofNullable(values.get(variable)))
                        .map(bounds -> bounds.computedAs(expr.toInt()));
            case Expr.Query query -> positions.of(query);
            case Expr.Call call -> inlined(call).flatMap(this::of);
            case Expr.Select select ->
                Exprs.loads(select).allMatch(SymbolicBounds::isTable) ? either(select) : Optional.empty();
            case Expr.Load(Address at)
            when isTable(at.memory()) -> element(at).map(bounds -> bounds.computedAs(expr.toInt()));
            case Expr.Apply apply when apply.op() == Op.CONVERT -> of(apply.first());
            case Expr.Apply apply
            when apply.op().wrapping() == Op.SUBTRACT -> difference(apply.first(), apply.second());
            case Expr.Apply apply
            when apply.op() == Op.NEGATE -> of(Exprs.binary(Op.SUBTRACT, Exprs.zero(expr.type()), apply.first()));
            case Expr.Apply apply
            when apply.op().arity() == 2 ->
                of(apply.first()).flatMap(a -> of(apply.second()).flatMap(b -> arithmetic.apply(apply.op(), a, b)));
            default -> Optional.empty();
        };
    }

    /** Two values that vary mostly do so together, as in {@code i - i % 4}. So what varies in both must cancel, unless it comes from a table and has not been compared. */
    Optional<Bounds> difference(Expr left, Expr right) {
        return of(left).flatMap(a -> of(right).flatMap(b -> {
            Optional<Bounds> loose = arithmetic.apply(Op.SUBTRACT, a, b);
            if (a.isPoint()
                    || b.isPoint()
                    || (isFromTable(right)
                            && !isFromTable(left)
                            && limitsOn(right).isEmpty())) {
                return loose;
            }
            // What remains only gives bounds. It may name variables that are not in scope here.
            Polynomial rest = expand(left).minus(expand(right));
            return Optional.of(rest.toExpr())
                    .filter(_ ->
                            rest.isSmall() && rest.terms().entrySet().stream().allMatch(this::isNotSubtracted))
                    .flatMap(this::of)
                    .flatMap(exact ->
                            loose.map(wide -> exact.given(wide.demands()).computedAs(wide.asInt())));
        }));
    }

    private boolean isFromTable(Expr value) {
        return expand(value).factors().anyMatch(Exprs::hasLoad);
    }

    private boolean isNotSubtracted(Map.Entry<Polynomial.Product, Integer> term) {
        return term.getValue() > 0
                || term.getKey().factors().stream()
                        .allMatch(factor -> of(factor).filter(Bounds::isPoint).isPresent());
    }

    private Polynomial expand(Expr whole) {
        return Polynomial.of(
                whole,
                leaf -> Optional.of(root(leaf))
                        .filter(root -> !root.equals(leaf))
                        .flatMap(root -> budget.spend(() -> Optional.of(expand(root))))
                        .orElseGet(() -> Polynomial.of(leaf)));
    }

    private static boolean isTable(Memory memory) {
        return memory.space() == Memory.Space.CONSTANT
                && !memory.holdsRecords()
                && Type.of(memory.unit()).isInteger()
                && memory.fixedLength() <= LARGEST_TABLE;
    }

    /** Of the elements that the index can reach. */
    private Optional<Bounds> element(Address at) {
        return of(at.index()).flatMap(index -> arithmetic.element(at.memory().contents(), index));
    }

    private Optional<Bounds> either(Expr.Select select) {
        Expr condition = select.condition();
        return assuming(condition, true)
                .of(select.ifTrue())
                .flatMap(a -> assuming(condition, false)
                        .of(select.ifFalse())
                        .map(b -> HostPredicate.of(root(condition), this)
                                .map(onHost -> arithmetic.choice(onHost, a, b))
                                .orElseGet(() -> arithmetic.union(a, b))
                                .computedAs(Exprs.select(condition, a.asInt(), b.asInt()))));
    }

    /** The bounds, inside a loop, of a counter that moves towards a limit. This knows nothing of what the loop assigns; {@code entry} is from before it. */
    Optional<Bounds> ofCounter(Stmt.Loop loop, Stmt.Assign step, SymbolicBounds entry) {
        return entry.of(step.target().read())
                .flatMap(start -> guess(true, start, loop, step).or(() -> guess(false, start, loop, step)));
    }

    /** Supposes that the counter never goes back past its start, and demands that a step keeps that true. */
    private Optional<Bounds> guess(boolean rises, Bounds start, Stmt.Loop loop, Stmt.Assign step) {
        Expr counter = step.target().read();
        SymbolicBounds inside = copy();
        inside.assign(
                step.target(),
                rises
                        ? start.between(start.low(), Exprs.ofLong(Integer.MAX_VALUE))
                        : start.between(Exprs.ofLong(Integer.MIN_VALUE), start.high()));
        inside.assume(loop.condition(), true);
        if (inside.limitsOn(counter).stream().noneMatch(rises ? Limit::isUpper : Limit::isLower)) {
            return Optional.empty();
        }
        return inside.of(counter).flatMap(during -> {
            SymbolicBounds atStep = copy();
            atStep.assign(step.target(), during);
            return atStep.of(step.value())
                    .flatMap(next -> during.given(next.demands())
                            .given(
                                    rises
                                            ? Preconditions.that(next.low(), Op.GREATER_OR_EQUAL, start.low())
                                            : Preconditions.that(next.high(), Op.LESS_OR_EQUAL, start.high()))
                            .ifPossible());
        });
    }

    /** The bounds of a search's middle. This is what is known just before its loop. */
    Optional<Bounds> ofMiddle(Bisection search) {
        // Ends that vary may do so together with the rest of an index.
        return of(search.low().read())
                .filter(Bounds::isPoint)
                .flatMap(low -> of(search.high().read())
                        .filter(Bounds::isPoint)
                        .flatMap(high -> arithmetic.middle(search, low, high)));
    }

    /** The result of a routine that is one expression. */
    private static Optional<Expr> inlined(Expr.Call call) {
        List<Variable> parameters = call.routine().parameters();
        return call.routine().body().getFirst() instanceof Stmt.Return only
                ? Optional.of(only.value()
                                .substitute(parameter -> call.operands().get(parameters.indexOf(parameter))))
                        .filter(SymbolicBounds::isSmall)
                : Optional.empty();
    }

    static boolean isSmall(Expr expr) {
        return expr.size() <= LARGEST_EXPRESSION;
    }

    /** What a branch has shown of a value: it stands in this relation to another, which has these bounds. */
    private record Limit(Op relation, Bounds other) {
        boolean isUpper() {
            return relation == Op.LESS || relation == Op.LESS_OR_EQUAL;
        }

        boolean isLower() {
            return relation == Op.GREATER || relation == Op.GREATER_OR_EQUAL;
        }

        /** The ends may cross, in code that the launch never reaches. Whatever is then proved of it is harmless. */
        Bounds tighten(Bounds value, HostTerms terms) {
            int gap = relation == Op.LESS || relation == Op.GREATER ? 1 : 0;
            Expr low = value.low();
            Expr high = value.high();
            if (isLower() || relation == Op.EQUAL) {
                low = terms.of(Op.MAX, low, terms.of(Op.ADD, other.low(), gap));
            }
            if (isUpper() || relation == Op.EQUAL) {
                high = terms.of(Op.MIN, high, terms.of(Op.SUBTRACT, other.high(), gap));
            }
            if (relation == Op.NOT_EQUAL && other.isPoint()) {
                low = past(low, 1, terms);
                high = past(high, -1, terms);
            }
            return value.between(low, high).given(other.demands());
        }

        private Expr past(Expr end, int step, HostTerms terms) {
            return terms.named(Exprs.select(end.is(Op.EQUAL, other.low()), terms.of(Op.ADD, end, step), end));
        }
    }
}
