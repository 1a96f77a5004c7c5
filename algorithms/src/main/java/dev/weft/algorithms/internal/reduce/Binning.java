package dev.weft.algorithms.internal.reduce;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Source;
import dev.weft.algorithms.internal.move.Layout;
import java.util.Set;
import java.util.function.ToIntFunction;

/**
 * A histogram's launch. Groups add into rows of ints, since not every device has 64-bit atomics, and a row takes so few
 * chunks that it cannot overflow.
 *
 * @param localBins the number of bins if a group first counts in local memory, and otherwise 0
 */
@DeviceCode
record Binning(long length, long chunk, long chunksInRow, int bins, int localBins) {
    private static final int MOST_LOCAL_BINS = 4096;
    private static final int LEAST_CHUNK = 1 << 13;

    interface Launcher {
        void launch(CommandQueue queue, Range range, Binning binning, IntArray rows);
    }

    /** Checks what does not depend on the type, and returns the number of bins. */
    static int check(Arguments call, DeviceArray x, LongArray counts) {
        call.array("x", x).array("counts", counts);
        if (counts.length() < 1 || counts.length() > Integer.MAX_VALUE) {
            throw call.refusal("counts has length " + counts.length() + ", but there must be from 1 to "
                    + Integer.MAX_VALUE + " bins.");
        }
        return (int) counts.length();
    }

    static void run(CommandQueue queue, long length, LongArray counts, Launcher kernel) {
        int bins = (int) counts.length();
        DeviceProfile.Chunks chunks = DeviceProfile.of(queue).split(length, LEAST_CHUNK);
        long chunksInRow = Integer.MAX_VALUE / chunks.size();
        long rowCount = Math.ceilDiv(chunks.count(), chunksInRow);
        try (IntArray rows = IntArray.allocate(queue.device(), rowCount * bins)) {
            Binning binning = new Binning(length, chunks.size(), chunksInRow, bins, bins <= MOST_LOCAL_BINS ? bins : 0);
            kernel.launch(queue, chunks.range(), binning, rows);
            Slices columns = Slices.of(Layout.of(rows.view(rowCount, bins)), Set.of(0), false);
            Reducer.run(queue, Folds.sum(rows), rows, columns, 0, counts);
        }
    }

    <T> void count(GroupItem it, Source<T> x, ToIntFunction<T> binOf, IntArray rows) {
        IntArray local = it.localInts(localBins);
        long start = it.groupIndex() / chunksInRow * bins;
        IntArray row = rows.slice(start, start + bins);
        BinCounter<T> counter = new BinCounter<>(length, chunk, x, binOf);
        if (localBins == 0) {
            counter.addTo(it, row);
            return;
        }
        counter.inLocal(it, local);
        for (int bin = it.localIndex(); bin < bins; bin += it.groupSize()) {
            if (local.get(bin) != 0) {
                row.atomicAdd(bin, local.get(bin));
            }
        }
    }
}
