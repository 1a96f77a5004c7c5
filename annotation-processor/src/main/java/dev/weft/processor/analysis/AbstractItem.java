package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Signature;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One item at one point of a {@link Rehearsal}: what is true of it on every path to there. */
final class AbstractItem {
    final int index;
    /** What they mean is up to the analysis. Where paths meet, those that both have are kept. */
    final BitSet facts;

    private final Function<Expr.Query, Interval> position;
    /** A variable that is missing may have any value. */
    private final Map<Variable, Interval> values;

    private AbstractItem(
            int index, BitSet facts, Function<Expr.Query, Interval> position, Map<Variable, Interval> values) {
        this.index = index;
        this.facts = facts;
        this.position = position;
        this.values = values;
    }

    /** An item that stands for all those of a kernel. */
    static AbstractItem any(Signature.Options options) {
        return new AbstractItem(0, new BitSet(), new Ranges(options)::of, new HashMap<>());
    }

    /** The first {@code count} items of a group with this shape, in sub-groups of so many lanes. */
    static List<AbstractItem> group(Signature.Options options, List<Integer> shape, int lanes, int count) {
        Ranges anywhere = new Ranges(options);
        int width = shape.get(0);
        int height = shape.get(1);
        int size = width * height * shape.get(2);
        List<AbstractItem> items = new ArrayList<>();
        for (int i = 0; i < Math.min(count, size); i++) {
            int index = i;
            int[] coordinates = {index % width, index / width % height, index / width / height};
            Function<Expr.Query, Interval> position = query -> switch (query.builtin()) {
                case LOCAL_INDEX -> Interval.of(index);
                case LOCAL_ON_AXIS -> Interval.of(coordinates[query.axis()]);
                case LANE -> Interval.of(index % lanes);
                case SUB_GROUP_INDEX -> Interval.of(index / lanes);
                case SUB_GROUP_SIZE -> Interval.of(lanes);
                case SUB_GROUP_COUNT -> Interval.of(Math.ceilDiv(size, lanes));
                default -> anywhere.of(query);
            };
            items.add(new AbstractItem(index, new BitSet(), position, new HashMap<>()));
        }
        return items;
    }

    AbstractItem copy() {
        return new AbstractItem(index, (BitSet) facts.clone(), position, new HashMap<>(values));
    }

    /** The same item inside a routine, which sees none of its variables. */
    AbstractItem callee() {
        return new AbstractItem(index, new BitSet(), position, new HashMap<>());
    }

    /** How much work it is to copy or compare. */
    int weight() {
        return 1 + (values.size() + facts.length() / 256) / 4;
    }

    Interval of(Expr.Query query) {
        return position.apply(query);
    }

    Interval of(Variable variable) {
        Interval value = values.get(variable);
        return value == null ? Interval.all(variable.type()) : value;
    }

    void assign(Variable variable, Interval value) {
        values.put(variable, value);
    }

    void forget(Variable variable) {
        values.remove(variable);
    }

    /** Keeps only what is also true of the other. */
    AbstractItem merge(AbstractItem other) {
        facts.and(other.facts);
        values.keySet().retainAll(other.values.keySet());
        values.replaceAll((variable, value) -> value.union(other.of(variable)));
        return this;
    }

    /** Forgets each value that none of the others has. */
    void keepValuesOf(List<AbstractItem> others) {
        values.entrySet()
                .removeIf(entry -> others.stream()
                        .noneMatch(other -> other.of(entry.getKey()).equals(entry.getValue())));
    }

    /** Whether all that is true of this is true of the other. */
    boolean covers(AbstractItem other) {
        BitSet lacking = (BitSet) facts.clone();
        lacking.andNot(other.facts);
        return lacking.isEmpty()
                && values.entrySet().stream().allMatch(entry -> entry.getValue().contains(other.of(entry.getKey())));
    }
}
