package dev.weft.algorithms.internal.scan;

import dev.weft.CommandQueue;
import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.I32;
import dev.weft.I64;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.ShortArray;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Monoid;
import dev.weft.algorithms.internal.element.Quad;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;

/**
 * One launch of a compaction, with a group for each tile. It marks the elements that pass a test, and a scan of the tiles'
 * counts says where they go.
 */
@DeviceCode
@SuppressWarnings("NarrowCalculation") // Offsets in a tile are small, and a GPU multiplies ints faster.
public record Selector(Step step, Marks marks, IntArray tallies) {
    /** A scan of longs has a field for each row. Multiplying by this adds each to those above it. */
    private static final long EACH_ROW = 0x0001_0001_0001_0001L;

    public enum Step {
        MARK,
        MOVE,
        /** A group waits for the counts of earlier ones, so the elements come from memory once. */
        BOTH
    }

    public static void run(CommandQueue queue, long length, LongArray count, BiConsumer<Range, Selector> kernel) {
        try (Scratch scratch = new Scratch(queue)) {
            run(queue, Marks.in(scratch, length, count), kernel);
        }
    }

    public static void run(CommandQueue queue, Marks marks, BiConsumer<Range, Selector> kernel) {
        DeviceProfile device = DeviceProfile.of(queue);
        long tiles = marks.starts().length();
        Range range = device.range(tiles);
        try (Scratch scratch = new Scratch(queue)) {
            if (device.waits() && marks.length() <= Integer.MAX_VALUE) {
                kernel.accept(range, new Selector(Step.BOTH, marks, scratch.zeroInts(1 + Lookback.entriesFor(tiles))));
                return;
            }
            IntArray none = scratch.ints(0);
            kernel.accept(range, new Selector(Step.MARK, marks, none));
            Scan.<I64>sums().scan(queue, marks.starts(), marks.starts(), false);
            kernel.accept(range, new Selector(Step.MOVE, marks, none));
        }
    }

    /** An element is asked for only if it is kept, and then maybe more than once. */
    public <T> void select(GroupItem it, LongPredicate keep, Source<T> in, Sink<T> out) {
        if (it.groupSize() == 1) {
            alone(it, keep, in, out);
            return;
        }
        long tile = step == Step.BOTH
                ? Math.clamp(new Tallies(tallies).takeTicket(it), 0L, it.groupCount() - 1)
                : it.groupIndex();
        long first = tile * Marks.TILE;
        int own = it.localIndex() * Marks.RUN;
        int[] rows = new int[Marks.ROWS];
        mark(keep, first, own, rows);
        long counts = 0;
        for (@Unroll int row = 0; row < Marks.ROWS; row++) {
            counts |= (long) Integer.bitCount(rows[row]) << (Short.SIZE * row);
        }
        long earlier = it.exclusiveScanLong(counts, 0, Long::sum);
        long upToRows = it.broadcast(earlier + counts, it.groupSize() - 1) * EACH_ROW;
        int total = (int) (upToRows >>> (Long.SIZE - Short.SIZE));
        if (step == Step.MARK) {
            record(it, tile, total, total);
            return;
        }

        Lookback<I32> lookback = new Lookback<>(new Tallies(tallies), it.groupCount(), Monoid.sum(new I32(0)));
        if (step == Step.BOTH) {
            if (it.localIndex() == 0) {
                lookback.post(tile, new I32(total));
            }
            lookback.postBlocksEndedBy(it, tile);
        }
        // The offsets of those that are kept, in order. An item puts the rest in a spare place, which needs no branch.
        ShortArray kept = it.localShorts(Marks.TILE + DeviceProfile.GROUP);
        int spare = Marks.TILE + (it.localIndex() & (DeviceProfile.GROUP - 1));
        long places = earlier + (upToRows << Short.SIZE);
        for (@Unroll int row = 0; row < Marks.ROWS; row++) {
            int place = (char) (places >>> (Short.SIZE * row));
            for (@Unroll int i = 0; i < Marks.RUN; i++) {
                int bit = (rows[row] >> i) & 1;
                kept.set(bit != 0 ? place & (Marks.TILE - 1) : spare, (short) (row * Marks.ROW + own + i));
                place += bit;
            }
        }
        long start = step == Step.BOTH
                ? lookback.before(it, tile).longValue()
                : marks.starts().get(tile);
        it.barrier();
        record(it, tile, start, start + total);
        for (int place = it.localIndex(); place < total; place += 4 * DeviceProfile.GROUP) {
            int from = place;
            Quad<T> four = Quad.of(i ->
                    in.get(first + kept.get(Math.min(from + i * DeviceProfile.GROUP, total - 1) & (Marks.TILE - 1))));
            for (@Unroll int i = 0; i < 4; i++) {
                if (place + i * DeviceProfile.GROUP < total) {
                    out.set(start + place + i * DeviceProfile.GROUP, four.get(i));
                }
            }
        }
    }

    /** Finds the bits of an item's run in each row. In a whole tile no test is under a condition, so their loads overlap. */
    private void mark(LongPredicate keep, long first, int own, int[] rows) {
        if (step != Step.MOVE && first + Marks.TILE <= marks.length()) {
            for (@Unroll int row = 0; row < Marks.ROWS; row++) {
                for (@Unroll int i = 0; i < Marks.RUN; i++) {
                    rows[row] |= keep.test(first + own + (row * Marks.ROW + i)) ? 1 << i : 0;
                }
            }
        } else {
            for (@Unroll int row = 0; row < Marks.ROWS; row++) {
                long run = first + own + row * Marks.ROW;
                rows[row] = step == Step.MOVE ? marks.of(run) : test(keep, run);
            }
        }
        for (@Unroll int row = 0; row < Marks.ROWS; row++) {
            if (step != Step.MOVE) {
                marks.bits().set((first + own) / Marks.RUN + row * DeviceProfile.GROUP, (byte) rows[row]);
            }
        }
    }

    private int test(LongPredicate keep, long first) {
        int bits = 0;
        for (int i = 0; i < Math.clamp(marks.length() - first, 0, Marks.RUN); i++) {
            bits |= keep.test(first + i) ? 1 << i : 0;
        }
        return bits;
    }

    private <T> void alone(GroupItem it, LongPredicate keep, Source<T> in, Sink<T> out) {
        long tile = it.groupIndex();
        long start = step == Step.MARK ? 0 : marks.starts().get(tile);
        long end = start;
        for (long run = tile * Marks.TILE; run < (tile + 1) * Marks.TILE; run += Marks.RUN) {
            if (step == Step.MARK) {
                int bits = test(keep, run);
                marks.bits().set(run / Marks.RUN, (byte) bits);
                end += Integer.bitCount(bits);
            } else {
                for (int bits = marks.of(run); bits != 0; bits &= bits - 1) {
                    out.set(end++, in.get(run + Integer.numberOfTrailingZeros(bits)));
                }
            }
        }
        record(it, tile, end, end);
    }

    /** A step that only marks leaves the tile's count in the place of its start, for the scan. */
    private void record(GroupItem it, long tile, long start, long end) {
        if (it.localIndex() == 0 && step != Step.MOVE) {
            marks.starts().set(tile, start);
        }
        if (it.localIndex() == 0 && step != Step.MARK && tile == it.groupCount() - 1) {
            marks.count().set(0, end);
        }
    }
}
