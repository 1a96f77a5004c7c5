package dev.weft.algorithms.internal.scan;

import dev.weft.ByteArray;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.algorithms.internal.Arguments;

/** Keeps the elements that a mask picks. The scan of the mask says where each goes. */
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
        ChunkPass.runScan(
                call.queue(),
                in.length(),
                count,
                (queue, range, pass, partials) ->
                        CompactKernels.compact(queue, range, pass, partials, in, mask, out, count));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void compact(
            GroupItem it,
            ChunkPass pass,
            LongArray partials,
            NumArray<N> in,
            ByteArray mask,
            NumArray<N> out,
            LongArray count) {
        if (in.length() == 0 && it.localIndex() == 0) {
            count.set(0, 0);
        }
        pass.scan(
                it,
                0L,
                Long::sum,
                i -> mask.get(i) != 0 ? 1L : 0L,
                partials::get,
                partials::set,
                (i, before, after) -> {
                    if (after > before) {
                        out.store(before, in.load(i));
                    }
                    if (i == in.length() - 1) {
                        count.set(0, after);
                    }
                });
    }
}
