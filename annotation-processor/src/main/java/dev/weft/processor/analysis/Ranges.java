package dev.weft.processor.analysis;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Signature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known, at one point of a kernel, of the ranges of its integers and of the conditions that hold. */
public final class Ranges {
    /** More than any device allows, and than the annotation does. */
    public static final int LARGEST_GROUP = 1 << 16;

    public static final int LARGEST_SUB_GROUP = 128;

    private final Signature.Options options;
    private final Map<Variable, Interval> definitions;
    private final Map<Expr, Interval> here;
    private final Map<Expr, Boolean> conditions;

    /** For a variable or position and a smaller one, the least by which they differ. */
    private final Map<List<Expr>, Integer> gaps = new HashMap<>();

    /** Conditions that no assignment can change. There may be thousands, so they are neither copied nor searched. */
    private final Map<Expr, Boolean> lasting = new HashMap<>();

    private final @Nullable Ranges outer;

    public Ranges(Signature.Options options) {
        this(options, new HashMap<>(), new HashMap<>(), new HashMap<>(), null);
    }

    private Ranges(
            Signature.Options options,
            Map<Variable, Interval> definitions,
            Map<Expr, Interval> here,
            Map<Expr, Boolean> conditions,
            @Nullable Ranges outer) {
        this.options = options;
        this.definitions = definitions;
        this.here = here;
        this.conditions = conditions;
        this.outer = outer;
    }

    /** For a branch. What the copy learns is lost with it, but for the ranges of variables that never change. */
    public Ranges copy() {
        Ranges copy = new Ranges(options, definitions, new HashMap<>(here), new HashMap<>(conditions), this);
        copy.gaps.putAll(gaps);
        return copy;
    }

    public void assign(Variable variable, Interval range) {
        if (variable.isMutable()) {
            forget(Set.of(variable));
            here.put(variable.read(), range);
        } else {
            definitions.put(variable, range);
        }
    }

    public void forget(Set<Variable> variables) {
        if (!variables.isEmpty()) {
            variables.forEach(variable -> here.remove(variable.read()));
            conditions.keySet().removeIf(condition -> Exprs.readsAny(condition, variables));
            gaps.keySet().removeIf(pair -> pair.stream().anyMatch(value -> Exprs.readsAny(value, variables)));
        }
    }

    /** Learns that a check has passed. It narrows no range: an item that failed it may still have barriers to meet. */
    public void remember(Expr condition, boolean holds) {
        if (!Exprs.hasLoad(condition)) {
            boolean changes = Exprs.reads(condition).anyMatch(read -> read.isMutable());
            (changes ? conditions : lasting).put(condition, holds);
        }
    }

    /** Learns which way a branch went. */
    public void assume(Expr condition, boolean holds) {
        if (condition instanceof Expr.Select select && select.ifFalse().equals(Exprs.FALSE) && holds) {
            assume(select.condition(), true);
            assume(select.ifTrue(), true);
        } else if (condition instanceof Expr.Select select && select.ifTrue().equals(Exprs.TRUE) && !holds) {
            assume(select.condition(), false);
            assume(select.ifFalse(), false);
        } else if ((holds ? condition : Exprs.not(condition)) instanceof Expr.Apply test
                && test.first().type().isInteger()) {
            switch (test.op()) {
                case LESS -> order(test.first(), test.second(), 1);
                case LESS_OR_EQUAL -> order(test.first(), test.second(), 0);
                case GREATER -> order(test.second(), test.first(), 1);
                case GREATER_OR_EQUAL -> order(test.second(), test.first(), 0);
                default -> {}
            }
        }
    }

    private void order(Expr smaller, Expr larger, int gap) {
        Interval low = of(smaller);
        Interval high = of(larger);
        narrow(smaller, new Interval(Long.MIN_VALUE, Math.max(Long.MIN_VALUE + gap, high.high()) - gap));
        narrow(larger, new Interval(Math.min(Long.MAX_VALUE - gap, low.low()) + gap, Long.MAX_VALUE));
        if (Stream.of(larger, smaller).allMatch(value -> value instanceof Expr.Read || value instanceof Expr.Query)) {
            gaps.merge(List.of(larger, smaller), gap, Math::max);
        }
    }

    private void narrow(Expr expr, Interval range) {
        if (expr instanceof Expr.Read || expr instanceof Expr.Query) {
            here.put(expr, of(expr).intersect(range));
        } else if (expr instanceof Expr.Apply apply
                && apply.op() == Op.CONVERT
                && apply.first().type() == Type.INT) {
            narrow(apply.first(), range);
        }
    }

    /** The condition's value, if that is known. */
    public Optional<Boolean> decide(Expr condition) {
        Interval truth = of(condition);
        return truth.low() == truth.high()
                ? Optional.of(truth.low() != 0)
                : Optional.ofNullable(conditions.get(condition)).or(() -> lasting(condition));
    }

    private Optional<Boolean> lasting(Expr condition) {
        return Optional.ofNullable(lasting.get(condition))
                .or(() -> outer == null ? Optional.empty() : outer.lasting(condition));
    }

    public Interval of(Expr expr) {
        Interval all = Interval.all(expr.type());
        return expr.type().isFloating()
                ? all
                : switch (expr) {
                    case Expr.Constant constant -> Interval.of(constant.bits());
                    case Expr.Read read -> here.getOrDefault(read, definitions.getOrDefault(read.variable(), all));
                    case Expr.Query query -> here.getOrDefault(query, position(query));
                    case Expr.Select select -> of(select.ifTrue()).union(of(select.ifFalse()));
                    case Expr.Load load -> Interval.of(load.address().element());
                    case Expr.Apply apply
                    when apply.op().wrapping() == Op.SUBTRACT && gaps.containsKey(apply.operands()) ->
                        Interval.exact(Op.SUBTRACT, apply.type(), of(apply.first()), of(apply.second()))
                                .map(loose -> loose.intersect(
                                        new Interval(gaps.getOrDefault(apply.operands(), 0), all.high())))
                                .orElse(all);
                    case Expr.Apply apply
                    when apply.first().type().isInteger() -> {
                        Interval first = of(apply.first());
                        yield Interval.of(
                                apply.op(),
                                apply.type(),
                                first,
                                apply.operands().size() > 1 ? of(apply.second()) : first);
                    }
                    default -> all;
                };
    }

    private Interval position(Expr.Query query) {
        return switch (query.builtin()) {
            case LOCAL_ON_AXIS -> below(Builtin.GROUP_SIZE_ON_AXIS.in(options, query.axis()));
            case LOCAL_INDEX, SUB_GROUP_INDEX -> below(Builtin.GROUP_SIZE.in(options, 0));
            case LANE -> below(Builtin.SUB_GROUP_SIZE.in(options, 0));
            case SUB_GROUP_COUNT ->
                new Interval(1, of(Builtin.GROUP_SIZE.in(options, 0)).high());
            case GROUP_SIZE, GROUP_SIZE_ON_AXIS -> new Interval(1, LARGEST_GROUP);
            case SUB_GROUP_SIZE -> new Interval(1, LARGEST_SUB_GROUP);
            default -> new Interval(0, Interval.all(query.type()).high());
        };
    }

    private Interval below(Expr limit) {
        return new Interval(0, of(limit).high() - 1);
    }
}
