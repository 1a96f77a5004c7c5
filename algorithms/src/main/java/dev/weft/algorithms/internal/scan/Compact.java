package dev.weft.algorithms.internal.scan;

import dev.weft.ByteArray;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.algorithms.internal.Arguments;

/** Keeps the elements that a mask picks. */
public final class Compact {
    private Compact() {}

    public static <N extends Num<N>> void run(
            Arguments call, NumArray<N> in, ByteArray mask, NumArray<N> out, LongArray count) {
        call.array("in", in)
                .array("mask", mask, in.length())
                .array("out", out, in.length())
                .array("count", count, 1);
        call.apart("out", out, "in", in).apart("out", out, "mask", mask);
        call.apart("count", count, "in", in).apart("count", count, "out", out);
        Selector.run(
                call.queue(),
                in.length(),
                count,
                (range, selector) -> CompactKernels.compact(call.queue(), range, selector, in, mask, out));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void compact(
            GroupItem it, Selector selector, NumArray<N> in, ByteArray mask, NumArray<N> out) {
        selector.select(it, i -> mask.get(i) != 0, in::load, out::store);
    }
}
