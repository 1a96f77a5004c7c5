package dev.weft.algorithms.internal.table;

import dev.weft.CommandQueue;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.reduce.BinCounter;
import dev.weft.algorithms.internal.reduce.Folds;
import dev.weft.algorithms.internal.reduce.Reducer;
import dev.weft.algorithms.internal.scan.ChunkPass;
import dev.weft.algorithms.internal.scratch.Scratch;
import dev.weft.algorithms.internal.sort.Keys;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToIntFunction;

/**
 * A radix select. It finds the rank of the last element that is wanted, a digit at a time, and then sorts only the
 * elements up to that. Nothing comes back to the host on the way.
 */
public final class TopK {
    private static final int LEAST_CHUNK = 4096;

    private TopK() {}

    /**
     * What is known of the last element that is wanted.
     *
     * @param rank its {@linkplain Order#rank rank}, as far as the digits have been chosen
     * @param below how many elements have lesser such digits
     */
    record Cut(long rank, long below) {}

    /** How many elements come before the cut, and how many tie with it. */
    record Tally(long before, long ties) {
        Tally plus(Tally other) {
            return new Tally(before + other.before, ties + other.ties);
        }
    }

    public static <N extends Num<N>> void run(
            Arguments call, NumArray<N> x, boolean descending, NumArray<N> values, LongArray positions) {
        call.array("x", x).array("values", values).array("positions", positions, values.length());
        call.apart("values", values, "x", x)
                .apart("positions", positions, "x", x)
                .apart("positions", positions, "values", values);
        long k = values.length();
        if (k > x.length()) {
            throw call.refusal("values has length " + k + ", but x has only " + x.length() + " elements.");
        } else if (k == 0) {
            return;
        }
        CommandQueue queue = call.queue();
        DeviceProfile device = DeviceProfile.of(queue);
        DeviceProfile.Chunks chunks = device.split(x.length(), LEAST_CHUNK);
        try (Scratch scratch = new Scratch(queue);
                StructArray<Cut> cut = StructArray.allocate(x.device(), Cut.class, 1);
                StructArray<Tally> model = StructArray.allocate(x.device(), Tally.class, 0)) {
            LongArray counts = scratch.longs(Order.DIGITS * chunks.count());
            LongArray totals = scratch.longs(Order.DIGITS);
            for (int shift = (x.zero().bytes() - 1) * Order.DIGIT_BITS; shift >= 0; shift -= Order.DIGIT_BITS) {
                TopKKernels.count(queue, chunks.range(), x, descending, chunks.size(), shift, cut, counts);
                Reducer.rows(queue, Folds.sum(counts), counts, totals);
                TopKKernels.choose(queue, Range.of(1), totals, k, shift, cut);
            }
            ChunkPass.runScan(
                    queue,
                    x.length(),
                    model,
                    (on, range, pass, partials) ->
                            TopKKernels.collect(on, range, pass, partials, x, descending, cut, values, positions));
        }
        Keys.sortBy(queue, values, descending, List.of(values, positions));
    }

    /** Counts a digit of the elements whose earlier digits are the cut's. */
    @Kernel(checked = false)
    static <N extends Num<N>> void count(
            GroupItem it,
            NumArray<N> x,
            boolean descending,
            long chunk,
            int shift,
            StructArray<Cut> cut,
            LongArray counts) {
        IntArray local = it.localInts(Order.DIGITS);
        long earlier = cut.get(0).rank();
        ToIntFunction<N> bin = value -> {
            long rest = (Order.rank(value, descending) ^ earlier) >>> shift;
            return rest >>> Order.DIGIT_BITS == 0 ? (int) rest : BinCounter.NO_BIN;
        };
        new BinCounter<>(x.length(), chunk, new Cells<>(x), bin).inLocal(it, local);
        for (int i = it.localIndex(); i < Order.DIGITS; i += it.groupSize()) {
            counts.set(i * it.groupCount() + it.groupIndex(), local.get(i));
        }
    }

    @Kernel(checked = false)
    static void choose(WorkItem it, LongArray totals, long k, int shift, StructArray<Cut> cut) {
        long below = cut.get(0).below();
        long chosen = 0;
        for (; chosen < Order.DIGITS - 1 && below + totals.get(chosen) < k; chosen++) {
            below += totals.get(chosen);
        }
        cut.set(0, new Cut(cut.get(0).rank() | (chosen << shift), below));
    }

    /** Stores the elements before the cut, and then the first that tie with it. */
    @Kernel(checked = false)
    static <N extends Num<N>> void collect(
            GroupItem it,
            ChunkPass pass,
            StructArray<Tally> partials,
            NumArray<N> x,
            boolean descending,
            StructArray<Cut> cuts,
            NumArray<N> values,
            LongArray positions) {
        Cut cut = cuts.get(0);
        LongFunction<Tally> element = i -> {
            int side = Long.compareUnsigned(Order.rank(x.load(i), descending), cut.rank());
            return new Tally(side < 0 ? 1 : 0, side == 0 ? 1 : 0);
        };
        pass.scan(it, new Tally(0, 0), Tally::plus, element, partials::get, partials::set, (i, earlier, upTo) -> {
            boolean ties = upTo.ties() > earlier.ties();
            long place = ties ? cut.below() + earlier.ties() : earlier.before();
            if ((ties || upTo.before() > earlier.before()) && place < values.length()) {
                values.store(place, x.load(i));
                positions.set(place, i);
            }
        });
    }
}
