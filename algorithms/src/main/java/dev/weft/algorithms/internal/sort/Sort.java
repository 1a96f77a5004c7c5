package dev.weft.algorithms.internal.sort;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.NumArray;
import dev.weft.Promoted;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.element.Order;

/** The kernels of sorting, and of searching what is sorted. */
public final class Sort {
    private Sort() {}

    @Kernel(checked = false)
    static <P extends Promoted<P>> void count(GroupItem it, RadixPass pass, NumArray<P> keys, LongArray counts) {
        pass.count(it, new Cells<>(keys), pass::digit, counts);
    }

    @Kernel(groupSize = Order.DIGITS, checked = false)
    static <P extends Promoted<P>> void move(
            GroupItem it,
            RadixPass pass,
            NumArray<P> in,
            NumArray<P> out,
            LongArray starts,
            RadixPass.Origins origins) {
        P last = Order.last(in.zero());
        P[] keys = last.repeat(RadixPass.BYTES / last.bytes());
        Cells<P> sorted = new Cells<>(it.localArray(last, it.groupSize() * keys.length));
        pass.move(it, new Cells<>(in), new Cells<>(out), pass::digit, starts, origins, last, keys, sorted);
    }

    /** A group of one, so that a driver deals the few chunks out among its cores. */
    @Kernel(groupSize = 1, checked = false)
    static <P extends Promoted<P>> void moveAlone(
            GroupItem it,
            RadixPass pass,
            NumArray<P> in,
            NumArray<P> out,
            LongArray starts,
            RadixPass.Origins origins) {
        pass.moveAlone(it, new Cells<>(in), new Cells<>(out), pass::digit, starts, origins);
    }

    @Kernel(checked = false)
    public static <P extends Promoted<P>> void search(
            WorkItem it, NumArray<P> sorted, NumArray<P> values, LongArray out, boolean afterEquals) {
        long sought = Order.key(values.load(it.index()));
        long low = 0;
        long high = sorted.length();
        while (low < high) {
            long middle = (low + high) >>> 1;
            long key = Order.key(sorted.load(middle));
            if (key < sought || (afterEquals && key == sought)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        out.set(it.index(), low);
    }
}
