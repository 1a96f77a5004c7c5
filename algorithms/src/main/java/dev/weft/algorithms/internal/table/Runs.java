package dev.weft.algorithms.internal.table;

import dev.weft.CommandQueue;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.scan.Marks;
import dev.weft.algorithms.internal.scan.Selector;

/** Finds the runs of equal keys. */
public final class Runs {
    private Runs() {}

    public static <N extends Num<N>> void check(
            Arguments call, NumArray<N> keys, NumArray<N> distinct, LongArray count) {
        call.array("keys", keys).array("distinct", distinct, keys.length()).array("count", count, 1);
        call.apart("distinct", distinct, "keys", keys)
                .apart("count", count, "keys", keys)
                .apart("count", count, "distinct", distinct);
    }

    /** Stores and marks each run's first key. */
    public static <N extends Num<N>> void find(
            CommandQueue queue, NumArray<N> keys, NumArray<N> distinct, Marks heads) {
        Selector.run(queue, heads, (range, selector) -> RunsKernels.select(queue, range, selector, keys, distinct));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void select(GroupItem it, Selector selector, NumArray<N> keys, NumArray<N> distinct) {
        selector.select(
                it,
                i -> Order.key(keys.load(Math.max(i - 1, 0))) != Order.key(keys.load(i)) || i == 0,
                keys::load,
                distinct::store);
    }
}
