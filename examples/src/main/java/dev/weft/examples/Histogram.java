package dev.weft.examples;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;

/** Atomics: each group counts bytes in local memory, where contention is cheap, and merges its counts once. */
final class Histogram {
    static final int BINS = 256;
    private static final int BYTES_PER_ITEM = 16;

    private Histogram() {}

    /** A group has one item for each bin. */
    @Kernel(groupSize = BINS)
    static void histogram(GroupItem it, ByteArray data, IntArray counts) {
        IntArray groupCounts = it.localInts(BINS); // starts as zeros
        int bin = it.localIndex();
        for (long i = it.index(); i < data.length(); i += it.size()) {
            groupCounts.atomicAdd(Byte.toUnsignedInt(data.get(i)), 1);
        }
        it.barrier();

        counts.atomicAdd(bin, groupCounts.get(bin));
    }

    static int[] run(Device device, byte[] bytes) {
        try (ByteArray data = ByteArray.of(device, bytes);
                IntArray counts = IntArray.allocate(device, BINS)) {
            Range groups = Range.ofGroups(Math.ceilDiv(bytes.length, BINS * BYTES_PER_ITEM));
            HistogramKernels.histogram(device, groups, data, counts);
            return counts.toArray();
        }
    }
}
