package dev.weft.algorithms;

import dev.weft.ByteArray;
import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.Specialized;
import dev.weft.StructArray;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.reduce.PairwisePass;
import dev.weft.algorithms.internal.reduce.Reducer;
import dev.weft.algorithms.internal.scan.PrefixPass;
import dev.weft.algorithms.internal.scratch.Scratch;

/**
 * Maps, reductions and scans with the caller's own functions, each of which comes from a {@link Specialize}
 * method. A function is given an index, and reads whatever arrays that method took. Queues, waiting and refusals
 * are as for {@link Algorithms}.
 */
public final class Maps {
    private Maps() {}

    /** Sets each {@code out[i]} to {@code f.at(i)}, which may read {@code out[i]} but no other part of it. */
    public static <N extends Num<N>> void map(Specialized<Mapping<N>> f, NumArray<N> out) {
        map(out.device().defaultQueue(), f, out);
    }

    /**
     * Sets each {@code out[i]} to {@code f.at(i)}, which may read {@code out[i]} but no other part of it. Runs on the
     * given queue.
     */
    public static <N extends Num<N>> void map(CommandQueue queue, Specialized<Mapping<N>> f, NumArray<N> out) {
        new Arguments("map", queue).array("out", out);
        MapTemplatesKernels.mapNumbers(queue, Range.over(out), f, out);
    }

    /** Sets each {@code out[i]} to {@code f.at(i)}, which may read {@code out[i]} but no other part of it. */
    public static <R extends Record> void map(Specialized<Mapping<R>> f, StructArray<R> out) {
        map(out.device().defaultQueue(), f, out);
    }

    /**
     * Sets each {@code out[i]} to {@code f.at(i)}, which may read {@code out[i]} but no other part of it. Runs on the
     * given queue.
     */
    public static <R extends Record> void map(CommandQueue queue, Specialized<Mapping<R>> f, StructArray<R> out) {
        new Arguments("map", queue).array("out", out);
        MapTemplatesKernels.mapRecords(queue, Range.over(out), f, out);
    }

    /**
     * Combines the first {@code length} elements pairwise and in order, waits, and returns the result. It calls the
     * factory on the host too, for the type.
     */
    public static <T> T mapReduce(Device device, long length, Specialized<Reduction<T>> f) {
        return mapReduce(device.defaultQueue(), length, f);
    }

    /**
     * Combines the first {@code length} elements pairwise and in order, waits, and returns the result. It calls the
     * factory on the host too, for the type. Runs on the given queue.
     */
    public static <T> T mapReduce(CommandQueue queue, long length, Specialized<Reduction<T>> f) {
        new Arguments("mapReduce", queue).notNegative("length", length);
        return reduced(queue, length, f);
    }

    /** Combines the first {@code length} elements pairwise and in order, into {@code out}, of length 1. */
    public static <N extends Num<N>> void mapReduceInto(long length, Specialized<Reduction<N>> f, NumArray<N> out) {
        mapReduceInto(out.device().defaultQueue(), length, f, out);
    }

    /**
     * Combines the first {@code length} elements pairwise and in order, into {@code out}, of length 1. Runs on the
     * given queue.
     */
    public static <N extends Num<N>> void mapReduceInto(
            CommandQueue queue, long length, Specialized<Reduction<N>> f, NumArray<N> out) {
        new Arguments("mapReduceInto", queue).notNegative("length", length).array("out", out, 1);
        PairwisePass.run(
                queue,
                length,
                out,
                (on, range, pass, partials, results) ->
                        MapTemplatesKernels.reduceNumbers(on, range, f, pass, partials, results));
    }

    /** Combines the first {@code length} elements pairwise and in order, into {@code out}, of length 1. */
    public static <R extends Record> void mapReduceInto(long length, Specialized<Reduction<R>> f, StructArray<R> out) {
        mapReduceInto(out.device().defaultQueue(), length, f, out);
    }

    /**
     * Combines the first {@code length} elements pairwise and in order, into {@code out}, of length 1. Runs on the
     * given queue.
     */
    public static <R extends Record> void mapReduceInto(
            CommandQueue queue, long length, Specialized<Reduction<R>> f, StructArray<R> out) {
        new Arguments("mapReduceInto", queue).notNegative("length", length).array("out", out, 1);
        PairwisePass.run(
                queue,
                length,
                out,
                (on, range, pass, partials, results) ->
                        MapTemplatesKernels.reduceRecords(on, range, f, pass, partials, results));
    }

    /** Waits, and returns at how many indices below {@code length} the condition holds. */
    public static long count(Device device, long length, Specialized<Condition> f) {
        return count(device.defaultQueue(), length, f);
    }

    /** Waits, and returns at how many indices below {@code length} the condition holds. Runs on the given queue. */
    public static long count(CommandQueue queue, long length, Specialized<Condition> f) {
        return counted(new Arguments("count", queue), length, f);
    }

    /** Stores in {@code out}, of length 1, at how many indices below {@code length} the condition holds. */
    public static void countInto(long length, Specialized<Condition> f, LongArray out) {
        countInto(out.device().defaultQueue(), length, f, out);
    }

    /**
     * Stores in {@code out}, of length 1, at how many indices below {@code length} the condition holds. Runs on the
     * given queue.
     */
    public static void countInto(CommandQueue queue, long length, Specialized<Condition> f, LongArray out) {
        countInto(new Arguments("countInto", queue), length, f, out);
    }

    /** Waits, and returns whether the condition holds at some index below {@code length}. All are tested. */
    public static boolean any(Device device, long length, Specialized<Condition> f) {
        return any(device.defaultQueue(), length, f);
    }

    /**
     * Waits, and returns whether the condition holds at some index below {@code length}. All are tested. Runs on the
     * given queue.
     */
    public static boolean any(CommandQueue queue, long length, Specialized<Condition> f) {
        return counted(new Arguments("any", queue), length, f) > 0;
    }

    /** Stores 1 in {@code out}, of length 1, if the condition holds at some index below {@code length}, and else 0. */
    public static void anyInto(long length, Specialized<Condition> f, ByteArray out) {
        anyInto(out.device().defaultQueue(), length, f, out);
    }

    /**
     * Stores 1 in {@code out}, of length 1, if the condition holds at some index below {@code length}, and else 0.
     * Runs on the given queue.
     */
    public static void anyInto(CommandQueue queue, long length, Specialized<Condition> f, ByteArray out) {
        decide(new Arguments("anyInto", queue), length, f, false, out);
    }

    /** Waits, and returns whether the condition holds at every index below {@code length}. All are tested. */
    public static boolean all(Device device, long length, Specialized<Condition> f) {
        return all(device.defaultQueue(), length, f);
    }

    /**
     * Waits, and returns whether the condition holds at every index below {@code length}. All are tested. Runs on the
     * given queue.
     */
    public static boolean all(CommandQueue queue, long length, Specialized<Condition> f) {
        return counted(new Arguments("all", queue), length, f) == length;
    }

    /** Stores 1 in {@code out}, of length 1, if the condition holds at every index below {@code length}, and else 0. */
    public static void allInto(long length, Specialized<Condition> f, ByteArray out) {
        allInto(out.device().defaultQueue(), length, f, out);
    }

    /**
     * Stores 1 in {@code out}, of length 1, if the condition holds at every index below {@code length}, and else 0.
     * Runs on the given queue.
     */
    public static void allInto(CommandQueue queue, long length, Specialized<Condition> f, ByteArray out) {
        decide(new Arguments("allInto", queue), length, f, true, out);
    }

    /**
     * Sets each {@code out[i]} to the combination of the elements up to and including element {@code i}, which may
     * read {@code out[i]} but no other part of it.
     */
    public static <N extends Num<N>> void inclusiveScan(Specialized<Accumulation<N>> f, NumArray<N> out) {
        inclusiveScan(out.device().defaultQueue(), f, out);
    }

    /**
     * Sets each {@code out[i]} to the combination of the elements up to and including element {@code i}, which may
     * read {@code out[i]} but no other part of it. Runs on the given queue.
     */
    public static <N extends Num<N>> void inclusiveScan(
            CommandQueue queue, Specialized<Accumulation<N>> f, NumArray<N> out) {
        scan(
                new Arguments("inclusiveScan", queue),
                out,
                (range, pass, totals) -> MapTemplatesKernels.scanNumbers(queue, range, f, pass, true, totals, out));
    }

    /**
     * Sets each {@code out[i]} to the combination of the elements up to and including element {@code i}, which may
     * read {@code out[i]} but no other part of it.
     */
    public static <R extends Record> void inclusiveScan(Specialized<Accumulation<R>> f, StructArray<R> out) {
        inclusiveScan(out.device().defaultQueue(), f, out);
    }

    /**
     * Sets each {@code out[i]} to the combination of the elements up to and including element {@code i}, which may
     * read {@code out[i]} but no other part of it. Runs on the given queue.
     */
    public static <R extends Record> void inclusiveScan(
            CommandQueue queue, Specialized<Accumulation<R>> f, StructArray<R> out) {
        scan(
                new Arguments("inclusiveScan", queue),
                out,
                (range, pass, totals) -> MapTemplatesKernels.scanRecords(queue, range, f, pass, true, totals, out));
    }

    /**
     * Sets each {@code out[i]} to the combination of the elements up to but excluding element {@code i}, which may
     * read {@code out[i]} but no other part of it.
     */
    public static <N extends Num<N>> void exclusiveScan(Specialized<Accumulation<N>> f, NumArray<N> out) {
        exclusiveScan(out.device().defaultQueue(), f, out);
    }

    /**
     * Sets each {@code out[i]} to the combination of the elements up to but excluding element {@code i}, which may
     * read {@code out[i]} but no other part of it. Runs on the given queue.
     */
    public static <N extends Num<N>> void exclusiveScan(
            CommandQueue queue, Specialized<Accumulation<N>> f, NumArray<N> out) {
        scan(
                new Arguments("exclusiveScan", queue),
                out,
                (range, pass, totals) -> MapTemplatesKernels.scanNumbers(queue, range, f, pass, false, totals, out));
    }

    /**
     * Sets each {@code out[i]} to the combination of the elements up to but excluding element {@code i}, which may
     * read {@code out[i]} but no other part of it.
     */
    public static <R extends Record> void exclusiveScan(Specialized<Accumulation<R>> f, StructArray<R> out) {
        exclusiveScan(out.device().defaultQueue(), f, out);
    }

    /**
     * Sets each {@code out[i]} to the combination of the elements up to but excluding element {@code i}, which may
     * read {@code out[i]} but no other part of it. Runs on the given queue.
     */
    public static <R extends Record> void exclusiveScan(
            CommandQueue queue, Specialized<Accumulation<R>> f, StructArray<R> out) {
        scan(
                new Arguments("exclusiveScan", queue),
                out,
                (range, pass, totals) -> MapTemplatesKernels.scanRecords(queue, range, f, pass, false, totals, out));
    }

    /** Numbers are records too, so one kind of array serves. */
    @SuppressWarnings("unchecked") // R is T, whose class is the identity's.
    private static <T, R extends Record> T reduced(CommandQueue queue, long length, Specialized<Reduction<T>> f) {
        Class<R> type = (Class<R>) f.get().identity().getClass();
        try (StructArray<R> out = StructArray.allocate(queue.device(), type, 1)) {
            mapReduceInto(queue, length, (Specialized<Reduction<R>>) (Specialized<?>) f, out);
            return (T) out.get(0);
        }
    }

    private static long counted(Arguments call, long length, Specialized<Condition> f) {
        try (LongArray out = LongArray.allocate(call.queue().device(), 1)) {
            countInto(call, length, f, out);
            return out.get(0);
        }
    }

    private static void countInto(Arguments call, long length, Specialized<Condition> f, LongArray out) {
        call.notNegative("length", length).array("out", out, 1);
        PairwisePass.run(
                call.queue(),
                length,
                out,
                (on, range, pass, partials, results) ->
                        MapTemplatesKernels.count(on, range, f, pass, partials, results));
    }

    private static void decide(Arguments call, long length, Specialized<Condition> f, boolean all, ByteArray out) {
        call.array("out", out, 1);
        try (LongArray count = LongArray.allocate(out.device(), 1)) {
            countInto(call, length, f, count);
            Reducer.verdicts(call.queue(), count, length, all, out);
        }
    }

    private interface ScanLauncher<A> {
        void launch(Range range, PrefixPass pass, A totals);
    }

    private static <A extends DeviceArray> void scan(Arguments call, A out, ScanLauncher<A> kernel) {
        call.array("out", out);
        try (Scratch scratch = new Scratch(call.queue())) {
            A totals = scratch.like(out, PrefixPass.chunksIn(out.length()));
            PrefixPass.run(out.length(), (range, pass) -> kernel.launch(range, pass, totals));
        }
    }
}
