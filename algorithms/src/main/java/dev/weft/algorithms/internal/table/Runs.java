package dev.weft.algorithms.internal.table;

import dev.weft.ByteArray;
import dev.weft.CommandQueue;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.element.Order;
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

    /** Stores each run's first key. If {@code heads} is not empty, it must be zeros, and gets a 1 where each run starts. */
    public static <N extends Num<N>> void find(
            CommandQueue queue, NumArray<N> keys, NumArray<N> distinct, ByteArray heads, LongArray count) {
        Selector.run(
                queue,
                keys.length(),
                count,
                (range, selector) -> RunsKernels.select(queue, range, selector, keys, distinct, heads));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void select(
            GroupItem it, Selector selector, NumArray<N> keys, NumArray<N> distinct, ByteArray heads) {
        selector.select(it, i -> i == 0 || Order.key(keys.load(i - 1)) != Order.key(keys.load(i)), (from, to) -> {
            distinct.store(to, keys.load(from));
            if (heads.length() > 0) {
                heads.set(from, (byte) 1);
            }
        });
    }
}
