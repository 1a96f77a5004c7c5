package dev.weft.algorithms.internal.table;

import dev.weft.CommandQueue;
import dev.weft.I32;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.scratch.Scratch;

/** Reads and writes at the caller's indices. The kernels are checked, so a bad index is a fault. */
public final class Indexing {
    /** Bids are ints, since not every device has 64-bit atomics. */
    private static final long MOST_IN_A_ROUND = 1 << 30;

    private Indexing() {}

    public static <N extends Num<N>> void gather(Arguments call, NumArray<N> source, Indices indices, NumArray<N> out) {
        call.array("source", source)
                .array("indices", indices.array())
                .array("out", out, indices.array().length());
        call.apart("out", out, "source", source).sameOrApart("out", out, "indices", indices.array());
        IndexingKernels.read(call.queue(), Range.over(out), source, indices, out);
    }

    /** Each value bids its own position for its place, and the highest bid wins. */
    public static <N extends Num<N>> void scatter(
            Arguments call, NumArray<N> values, Indices indices, NumArray<N> out) {
        call.array("values", values)
                .array("indices", indices.array(), values.length())
                .array("out", out);
        call.apart("out", out, "values", values).apart("out", out, "indices", indices.array());
        CommandQueue queue = call.queue();
        try (Scratch scratch = new Scratch(queue)) {
            IntArray bids = (IntArray) scratch.take(new I32(0), out.length());
            for (long first = 0; first < values.length(); first += MOST_IN_A_ROUND) {
                Range round = Range.of(Math.min(values.length() - first, MOST_IN_A_ROUND));
                IndexingKernels.clear(queue, round, first, indices, bids);
                IndexingKernels.bid(queue, round, first, indices, bids);
                IndexingKernels.write(queue, round, first, indices, bids, values, out);
            }
        }
    }

    @Kernel
    static <N extends Num<N>> void read(WorkItem it, NumArray<N> source, Indices indices, NumArray<N> out) {
        out.store(it.index(), source.load(indices.get(it.index())));
    }

    /** Only the places that get a bid, so a few values cost little in a long array. */
    @Kernel
    static void clear(WorkItem it, long first, Indices indices, IntArray bids) {
        bids.atomicAnd(indices.get(first + it.index()), 0);
    }

    @Kernel
    static void bid(WorkItem it, long first, Indices indices, IntArray bids) {
        bids.atomicMax(indices.get(first + it.index()), (int) it.index());
    }

    @Kernel
    static <N extends Num<N>> void write(
            WorkItem it, long first, Indices indices, IntArray bids, NumArray<N> values, NumArray<N> out) {
        long place = indices.get(first + it.index());
        if (bids.get(place) == it.index()) {
            out.store(place, values.load(first + it.index()));
        }
    }
}
