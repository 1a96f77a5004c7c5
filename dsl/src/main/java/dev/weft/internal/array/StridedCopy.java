package dev.weft.internal.array;

import dev.weft.ArrayView;
import dev.weft.ByteView4;
import dev.weft.DoubleView4;
import dev.weft.FloatView4;
import dev.weft.IntView4;
import dev.weft.Kernel;
import dev.weft.LongView4;
import dev.weft.ShortView4;
import dev.weft.WorkItem;

/** Kernels that copy between views of one shape, over any range. There is one for each carrier. */
final class StridedCopy {
    private StridedCopy() {}

    private interface Move {
        void at(long i, long j, long k, long l);
    }

    private static void forEach(WorkItem it, ArrayView shape, Move move) {
        for (long index = it.index(); index < shape.size(); index += it.size()) {
            long row = index / shape.extent(3);
            long plane = row / shape.extent(2);
            long box = plane / shape.extent(1);
            move.at(box, plane - box * shape.extent(1), row - plane * shape.extent(2), index - row * shape.extent(3));
        }
    }

    @Kernel(checked = false)
    static void bytes(WorkItem it, ByteView4 from, ByteView4 to) {
        forEach(it, to, (i, j, k, l) -> to.set(i, j, k, l, from.get(i, j, k, l)));
    }

    @Kernel(checked = false)
    static void shorts(WorkItem it, ShortView4 from, ShortView4 to) {
        forEach(it, to, (i, j, k, l) -> to.set(i, j, k, l, from.get(i, j, k, l)));
    }

    @Kernel(checked = false)
    static void ints(WorkItem it, IntView4 from, IntView4 to) {
        forEach(it, to, (i, j, k, l) -> to.set(i, j, k, l, from.get(i, j, k, l)));
    }

    @Kernel(checked = false)
    static void longs(WorkItem it, LongView4 from, LongView4 to) {
        forEach(it, to, (i, j, k, l) -> to.set(i, j, k, l, from.get(i, j, k, l)));
    }

    @Kernel(checked = false)
    static void floats(WorkItem it, FloatView4 from, FloatView4 to) {
        forEach(it, to, (i, j, k, l) -> to.set(i, j, k, l, from.get(i, j, k, l)));
    }

    @Kernel(checked = false)
    static void doubles(WorkItem it, DoubleView4 from, DoubleView4 to) {
        forEach(it, to, (i, j, k, l) -> to.set(i, j, k, l, from.get(i, j, k, l)));
    }
}
