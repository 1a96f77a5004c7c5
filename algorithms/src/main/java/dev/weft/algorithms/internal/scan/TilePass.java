package dev.weft.algorithms.internal.scan;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.Num;
import dev.weft.algorithms.internal.element.Buffer;
import dev.weft.algorithms.internal.element.Monoid;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;

/**
 * One launch of a prefix sum, with a group for each {@link Tile}. In one pass or in steps, the same numbers are added in the same
 * order.
 *
 * @param aligned whether both arrays allow 16-byte accesses
 */
@DeviceCode
public record TilePass(long length, long tiles, boolean aligned, boolean inclusive) {
    /** The step that writes the results. Those before it are numbered by the level of the {@link Lookback} that they post. */
    static final int PREFIXES = -1;

    /** Reads and writes each element once. A group holds its tile while it waits for the totals of earlier ones. */
    <T extends Num<T>> void inOne(
            GroupItem it, Monoid<T> sum, int run, Source<T> in, Sink<T> out, Buffer<T> staged, Mailboxes<T> totals) {
        long index = totals.takeTicket(it);
        Tile<T> tile = tile(index, run, sum);
        Lookback<T> lookback = new Lookback<>(totals, tiles, sum);
        T own = tile.load(it, in, staged);
        T earlier = it.exclusiveScan(own, sum.identity(), sum.op());
        if (it.localIndex() == Tile.RUNS - 1) {
            lookback.post(index, sum.op().apply(earlier, own));
        }
        lookback.postBlocksEndedBy(it, index);
        tile.store(it, sum.op().apply(lookback.before(it, index), earlier), staged, out);
    }

    /** No group waits for another, and a group may be one item. */
    <T> void inSteps(
            GroupItem it,
            int step,
            Monoid<T> sum,
            int run,
            Source<T> in,
            Sink<T> out,
            Buffer<T> staged,
            Buffer<T> totals) {
        long index = it.groupIndex();
        Tile<T> tile = tile(index, run, sum);
        Lookback<T> lookback = new Lookback<>(totals, tiles - 1, sum);
        if (step > 0) {
            lookback.postBlock(it, step, index);
        } else if (it.groupSize() > 1) {
            T own = tile.load(it, in, staged);
            T earlier = it.exclusiveScan(own, sum.identity(), sum.op());
            if (step == PREFIXES) {
                tile.store(it, sum.op().apply(lookback.before(it, index), earlier), staged, out);
            } else if (it.localIndex() == Tile.RUNS - 1) {
                lookback.post(index, sum.op().apply(earlier, own));
            }
        } else if (step == PREFIXES) {
            tile.scanAlone(lookback.before(index), in, out);
        } else {
            lookback.post(index, tile.totalAlone(in));
        }
    }

    private <T> Tile<T> tile(long index, int run, Monoid<T> sum) {
        long start = index * Tile.RUNS * run;
        return new Tile<>(start, (int) Math.min(length - start, (long) Tile.RUNS * run), run, sum, this);
    }
}
