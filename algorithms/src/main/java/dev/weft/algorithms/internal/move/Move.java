package dev.weft.algorithms.internal.move;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Cells;

/** The kernels that move elements without looking at them. */
public final class Move {
    private Move() {}

    @Kernel(checked = false)
    static <N extends Num<N>> void copy(WorkItem it, NumArray<N> source, Axes from, NumArray<N> target, Axes to) {
        target.store(to.locate(it.index()), source.load(from.locate(it.index())));
    }

    @Kernel(groupSize = DeviceProfile.GROUP, checked = false)
    static <N extends Num<N>> void transpose(GroupItem it, Transposition plan, NumArray<N> source, NumArray<N> target) {
        Cells<N> square = new Cells<>(it.localArray(source.zero(), Transposition.LOCAL_LENGTH));
        plan.copy(it, new Cells<>(source), new Cells<>(target), square);
    }

    @Kernel(checked = false)
    public static <N extends Num<N>> void gather(WorkItem it, NumArray<N> source, LongArray order, NumArray<N> target) {
        target.store(it.index(), source.load(order.get(it.index())));
    }

    @Kernel(checked = false)
    public static <N extends Num<N>> void reverse(WorkItem it, NumArray<N> x) {
        long mirror = x.length() - 1 - it.index();
        N saved = x.load(mirror);
        x.store(mirror, x.load(it.index()));
        x.store(it.index(), saved);
    }
}
