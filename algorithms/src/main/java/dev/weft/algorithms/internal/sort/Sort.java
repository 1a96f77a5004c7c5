package dev.weft.algorithms.internal.sort;

import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.NumArray;
import dev.weft.Promoted;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.reduce.BinCounter;

/** The kernels of sorting, and of searching what is sorted. */
@SuppressWarnings("NarrowCalculation") // A chain is short enough for ints.
public final class Sort {
    static final int KEYS_IN_FLIGHT = 8;

    private Sort() {}

    /** Counts each chunk's keys by one digit. */
    @Kernel(checked = false)
    static <P extends Promoted<P>> void count(GroupItem it, RadixPass pass, NumArray<P> keys, LongArray counts) {
        IntArray bins = it.localInts(Order.DIGITS);
        new BinCounter<>(pass.length(), pass.chunk(), new Cells<>(keys), pass::digit).inLocal(it, bins);
        for (int digit = it.localIndex(); digit < Order.DIGITS; digit += it.groupSize()) {
            counts.set(digit * it.groupCount() + it.groupIndex(), bins.get(digit));
        }
    }

    /** Counts all the keys by each digit, for the chain that is given for the last pass. */
    @Kernel(groupSize = Order.DIGITS, checked = false)
    static <P extends Promoted<P>> void countAll(GroupItem it, NumArray<P> keys, int chunk, Chain last) {
        int bytes = keys.zero().bytes();
        IntArray bins = it.localInts(bytes * Order.DIGITS);
        int item = it.localIndex();
        for (@Unroll int pass = 0; pass < bytes; pass++) {
            bins.set(pass * Order.DIGITS + item, 0);
        }
        it.barrier();
        int from = it.groupX() * chunk;
        int end = (int) Math.min(from + chunk, keys.length());
        P[] batch = keys.zero().repeat(KEYS_IN_FLIGHT);
        for (int at = from + item; at < end; at += batch.length * Order.DIGITS) {
            for (@Unroll int i = 0; i < batch.length; i++) {
                batch[i] = keys.load(Math.min(at + i * Order.DIGITS, end - 1));
            }
            for (@Unroll int i = 0; i < batch.length; i++) {
                for (@Unroll int pass = 0; pass < bytes; pass++) {
                    if (at + i * Order.DIGITS < end) {
                        bins.atomicAdd(pass * Order.DIGITS + Order.digit(batch[i], pass * Order.DIGIT_BITS), 1);
                    }
                }
            }
        }
        it.barrier();
        for (int pass = 0; pass <= last.pass(); pass++) {
            last.words().atomicAdd(Chain.histogram(last.tiles(), pass) + item, bins.get(pass * Order.DIGITS + item));
        }
    }

    @Kernel(groupSize = Order.DIGITS, checked = false)
    static <P extends Promoted<P>> void move(
            GroupItem it,
            RadixPass pass,
            NumArray<P> in,
            NumArray<P> out,
            Offsets offsets,
            Payload values,
            Payload moved) {
        pass.move(it, in, out, offsets, values, moved);
    }

    /** A group of one, so that a driver deals the few chunks out among its cores. */
    @Kernel(groupSize = 1, checked = false)
    static <P extends Promoted<P>> void moveAlone(
            GroupItem it,
            RadixPass pass,
            NumArray<P> in,
            NumArray<P> out,
            LongArray starts,
            Payload values,
            Payload moved) {
        pass.moveAlone(it, in, out, starts, values, moved);
    }

    @Kernel(checked = false)
    static void number(WorkItem it, LongArray positions) {
        positions.set(it.index(), it.index());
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
