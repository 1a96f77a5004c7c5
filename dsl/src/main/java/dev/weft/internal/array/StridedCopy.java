package dev.weft.internal.array;

import dev.weft.Kernel;
import dev.weft.Num;
import dev.weft.NumView4;
import dev.weft.WorkItem;

/** The kernel that copies between views of one shape, over any range. */
final class StridedCopy {
    private StridedCopy() {}

    @Kernel(checked = false)
    static <N extends Num<N>> void copy(WorkItem it, NumView4<N> from, NumView4<N> to) {
        for (long index = it.index(); index < to.size(); index += it.size()) {
            long row = index / to.extent(3);
            long plane = row / to.extent(2);
            long i = plane / to.extent(1);
            long j = plane - i * to.extent(1);
            long k = row - plane * to.extent(2);
            long l = index - row * to.extent(3);
            to.store(i, j, k, l, from.load(i, j, k, l));
        }
    }
}
