package dev.weft.algorithms.internal.scan;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Accumulator;
import dev.weft.algorithms.internal.element.Buffer;
import dev.weft.algorithms.internal.element.Monoid;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;

/**
 * A tile of a prefix sum, and the two ways to scan it, which give the same bits. It is {@link #RUNS} runs. An element's
 * result is the carry into the tile, plus the pairwise sum of the earlier runs' totals, plus its run so far.
 *
 * <p>A group has an item for each run, and holds the tile in local memory. One item alone works in place, and
 * needs no runs if nothing rounds.
 *
 * @param start the index of its first element
 * @param valid how many of its elements the array has
 * @param run the length of a run
 */
@DeviceCode
@SuppressWarnings("NarrowCalculation") // Offsets in a tile are small, and a GPU multiplies ints faster.
record Tile<T>(long start, int valid, int run, Monoid<T> sum, TilePass pass) {
    static final int RUNS = DeviceProfile.GROUP;

    /** Odd, so that items read different banks of local memory. A tile and the group's own scans then fit in 32 KiB. */
    static int runLength(int bytes) {
        return bytes == Integer.BYTES ? 27 : 11;
    }

    /** Stages the tile, and returns the total of the item's run. */
    T load(GroupItem it, Source<T> in, Buffer<T> staged) {
        if (isWide()) {
            copyQuads(it, in, start, staged, 0);
        } else {
            for (@Unroll int row = 0; row < run; row++) {
                int i = row * RUNS + it.localIndex();
                staged.set(i, i < valid ? in.get(start + i) : sum.identity());
            }
        }
        it.barrier();
        return total(staged, it.localIndex() * run, run);
    }

    /** Scans the item's run after {@code base}, and writes the tile out. */
    void store(GroupItem it, T base, Buffer<T> staged, Sink<T> out) {
        scan(staged, staged, it.localIndex() * run, run, base);
        it.barrier();
        if (isWide()) {
            copyQuads(it, staged, 0, out, start);
        } else {
            for (int i = it.localIndex(); i < valid; i += RUNS) {
                out.set(start + i, staged.get(i));
            }
        }
    }

    private boolean isWide() {
        return pass.aligned() && valid == RUNS * run;
    }

    private void copyQuads(GroupItem it, Source<T> from, long fromStart, Sink<T> to, long toStart) {
        for (@Unroll int row = 0; row < run; row += 4) {
            int i = row * RUNS + 4 * it.localIndex();
            if (row + 4 <= run || i < RUNS * run) {
                to.setQuad(toStart + i, from.getQuad(fromStart + i));
            }
        }
    }

    /** What a group's last item would have: the earlier runs, plus its own. The tile must be whole. */
    T totalAlone(Source<T> in) {
        if (!sum.rounds()) {
            return total(in, start, valid);
        }
        Accumulator<T> runs = Accumulator.of(sum, RUNS);
        for (int index = 0; index < RUNS - 1; index++) {
            runs.add(index, total(in, start + index * run, run));
        }
        return sum.op().apply(runs.total(RUNS - 1), total(in, start + (RUNS - 1) * run, run));
    }

    void scanAlone(T carry, Source<T> in, Sink<T> out) {
        if (!sum.rounds()) {
            scan(in, out, start, valid, carry);
            return;
        }
        Accumulator<T> runs = Accumulator.of(sum, RUNS);
        for (int index = 0; index * run < valid; index++) {
            T base = sum.op().apply(carry, runs.total(index));
            runs.add(index, scan(in, out, start + index * run, Math.min(valid - index * run, run), base));
        }
    }

    private T total(Source<T> in, long first, int count) {
        T total = sum.identity();
        for (int i = 0; i < count; i++) {
            total = sum.op().apply(total, in.get(first + i));
        }
        return total;
    }

    /** Returns the run's total. */
    private T scan(Source<T> in, Sink<T> out, long first, int count, T base) {
        T total = sum.identity();
        for (int i = 0; i < count; i++) {
            T next = sum.op().apply(total, in.get(first + i));
            out.set(first + i, sum.op().apply(base, pass.inclusive() ? next : total));
            total = next;
        }
        return total;
    }
}
