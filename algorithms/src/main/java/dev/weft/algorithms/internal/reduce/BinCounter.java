package dev.weft.algorithms.internal.reduce;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.element.Source;
import java.util.function.ToIntFunction;

/** Counts the elements of a group's chunk by bin. */
@DeviceCode
public record BinCounter<T>(long length, long chunk, Source<T> x, ToIntFunction<T> binOf) {
    /** The bin of an element that is not counted. */
    public static final int NO_BIN = -1;

    /** Into local memory, which the whole group may read afterwards. */
    public void inLocal(GroupItem it, IntArray bins) {
        for (int bin = it.localIndex(); bin < bins.length(); bin += it.groupSize()) {
            bins.set(bin, 0);
        }
        it.barrier();
        if (it.groupSize() == 1) {
            long from = it.groupIndex() * chunk;
            int count = (int) Math.min(chunk, length - from);
            for (int i = 0; i < count; i++) {
                int bin = binOf.applyAsInt(x.get(from + i));
                if (bin != NO_BIN) {
                    bins.set(bin, bins.get(bin) + 1);
                }
            }
        } else {
            addTo(it, bins);
        }
        it.barrier();
    }

    /** Atomically. The loads of a turn come before its additions, so that they are in flight together. */
    void addTo(GroupItem it, IntArray bins) {
        long from = it.groupIndex() * chunk;
        long to = Math.min(from + chunk, length);
        long step = it.groupSize();
        long at = from + it.localIndex();
        for (; at + 7 * step < to; at += 8 * step) {
            int[] found = new int[8];
            for (@Unroll int i = 0; i < found.length; i++) {
                found[i] = binOf.applyAsInt(x.get(at + i * step));
            }
            for (@Unroll int i = 0; i < found.length; i++) {
                add(bins, found[i]);
            }
        }
        for (; at < to; at += step) {
            add(bins, binOf.applyAsInt(x.get(at)));
        }
    }

    private static void add(IntArray bins, int bin) {
        if (bin != NO_BIN) {
            bins.atomicAdd(bin, 1);
        }
    }
}
