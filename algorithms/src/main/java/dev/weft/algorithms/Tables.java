package dev.weft.algorithms;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.Specialized;
import dev.weft.StructArray;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.scan.Marks;
import dev.weft.algorithms.internal.scan.Selector;
import dev.weft.algorithms.internal.scratch.Scratch;
import dev.weft.algorithms.internal.table.Indexing;
import dev.weft.algorithms.internal.table.Indices;
import dev.weft.algorithms.internal.table.Runs;
import dev.weft.algorithms.internal.table.SegmentPass;
import dev.weft.algorithms.internal.table.TopK;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Selects, groups and ranks the rows of a table, which is an array for each column or an array of records. Keys
 * are equal if a sort cannot tell them apart, so all NaNs are, and -0 and 0 are not. Queues, waiting and refusals
 * are as for {@link Algorithms}.
 */
public final class Tables {
    private Tables() {}

    /** Sets each {@code out[i]} to {@code source[indices[i]]}. A bad index is a fault. */
    public static <N extends Num<N>> void gather(NumArray<N> source, IntArray indices, NumArray<N> out) {
        gather(source.device().defaultQueue(), source, indices, out);
    }

    /** Sets each {@code out[i]} to {@code source[indices[i]]}. A bad index is a fault. Runs on the given queue. */
    public static <N extends Num<N>> void gather(
            CommandQueue queue, NumArray<N> source, IntArray indices, NumArray<N> out) {
        Indexing.gather(new Arguments("gather", queue), source, new Indices.Ints(indices), out);
    }

    /** Sets each {@code out[i]} to {@code source[indices[i]]}. A bad index is a fault. */
    public static <N extends Num<N>> void gather(NumArray<N> source, LongArray indices, NumArray<N> out) {
        gather(source.device().defaultQueue(), source, indices, out);
    }

    /** Sets each {@code out[i]} to {@code source[indices[i]]}. A bad index is a fault. Runs on the given queue. */
    public static <N extends Num<N>> void gather(
            CommandQueue queue, NumArray<N> source, LongArray indices, NumArray<N> out) {
        Indexing.gather(new Arguments("gather", queue), source, new Indices.Longs(indices), out);
    }

    /**
     * Sets each {@code out[indices[i]]} to {@code values[i]}. Of equal indices the last wins, and a bad one is a
     * fault.
     */
    public static <N extends Num<N>> void scatter(NumArray<N> values, IntArray indices, NumArray<N> out) {
        scatter(values.device().defaultQueue(), values, indices, out);
    }

    /**
     * Sets each {@code out[indices[i]]} to {@code values[i]}. Of equal indices the last wins, and a bad one is a
     * fault. Runs on the given queue.
     */
    public static <N extends Num<N>> void scatter(
            CommandQueue queue, NumArray<N> values, IntArray indices, NumArray<N> out) {
        Indexing.scatter(new Arguments("scatter", queue), values, new Indices.Ints(indices), out);
    }

    /**
     * Sets each {@code out[indices[i]]} to {@code values[i]}. Of equal indices the last wins, and a bad one is a
     * fault.
     */
    public static <N extends Num<N>> void scatter(NumArray<N> values, LongArray indices, NumArray<N> out) {
        scatter(values.device().defaultQueue(), values, indices, out);
    }

    /**
     * Sets each {@code out[indices[i]]} to {@code values[i]}. Of equal indices the last wins, and a bad one is a
     * fault. Runs on the given queue.
     */
    public static <N extends Num<N>> void scatter(
            CommandQueue queue, NumArray<N> values, LongArray indices, NumArray<N> out) {
        Indexing.scatter(new Arguments("scatter", queue), values, new Indices.Longs(indices), out);
    }

    /**
     * Of as many indices as {@code out} is long, stores the elements of those that meet the condition at its start, in
     * order. The functions must not read {@code out}. Waits, and returns how many.
     */
    public static <N extends Num<N>> long compact(Specialized<Selection<N>> f, NumArray<N> out) {
        return compact(out.device().defaultQueue(), f, out);
    }

    /**
     * Of as many indices as {@code out} is long, stores the elements of those that meet the condition at its start, in
     * order. The functions must not read {@code out}. Waits, and returns how many. Runs on the given queue.
     */
    public static <N extends Num<N>> long compact(CommandQueue queue, Specialized<Selection<N>> f, NumArray<N> out) {
        return counted(
                queue,
                count -> select(
                        new Arguments("compact", queue),
                        out,
                        count,
                        (range, selector) -> TableTemplatesKernels.compactNumbers(queue, range, f, selector, out)));
    }

    /**
     * Of as many indices as {@code out} is long, stores the elements of those that meet the condition at its start, in
     * order. The functions must not read {@code out}. Waits, and returns how many.
     */
    public static <R extends Record> long compact(Specialized<Selection<R>> f, StructArray<R> out) {
        return compact(out.device().defaultQueue(), f, out);
    }

    /**
     * Of as many indices as {@code out} is long, stores the elements of those that meet the condition at its start, in
     * order. The functions must not read {@code out}. Waits, and returns how many. Runs on the given queue.
     */
    public static <R extends Record> long compact(CommandQueue queue, Specialized<Selection<R>> f, StructArray<R> out) {
        return counted(
                queue,
                count -> select(
                        new Arguments("compact", queue),
                        out,
                        count,
                        (range, selector) -> TableTemplatesKernels.compactRecords(queue, range, f, selector, out)));
    }

    /**
     * Of as many indices as {@code out} is long, stores the elements of those that meet the condition at its start, in
     * order. The functions must not read {@code out}. Stores how many in {@code count}, of length 1.
     */
    public static <N extends Num<N>> void compactInto(Specialized<Selection<N>> f, NumArray<N> out, LongArray count) {
        compactInto(out.device().defaultQueue(), f, out, count);
    }

    /**
     * Of as many indices as {@code out} is long, stores the elements of those that meet the condition at its start, in
     * order. The functions must not read {@code out}. Stores how many in {@code count}, of length 1. Runs on the given
     * queue.
     */
    public static <N extends Num<N>> void compactInto(
            CommandQueue queue, Specialized<Selection<N>> f, NumArray<N> out, LongArray count) {
        select(
                new Arguments("compactInto", queue),
                out,
                count,
                (range, selector) -> TableTemplatesKernels.compactNumbers(queue, range, f, selector, out));
    }

    /**
     * Of as many indices as {@code out} is long, stores the elements of those that meet the condition at its start, in
     * order. The functions must not read {@code out}. Stores how many in {@code count}, of length 1.
     */
    public static <R extends Record> void compactInto(
            Specialized<Selection<R>> f, StructArray<R> out, LongArray count) {
        compactInto(out.device().defaultQueue(), f, out, count);
    }

    /**
     * Of as many indices as {@code out} is long, stores the elements of those that meet the condition at its start, in
     * order. The functions must not read {@code out}. Stores how many in {@code count}, of length 1. Runs on the given
     * queue.
     */
    public static <R extends Record> void compactInto(
            CommandQueue queue, Specialized<Selection<R>> f, StructArray<R> out, LongArray count) {
        select(
                new Arguments("compactInto", queue),
                out,
                count,
                (range, selector) -> TableTemplatesKernels.compactRecords(queue, range, f, selector, out));
    }

    /**
     * Stores the first key of each run of equal ones at the start of {@code distinct}, which is as long as {@code
     * keys}. Waits, and returns how many.
     */
    public static <N extends Num<N>> long unique(NumArray<N> keys, NumArray<N> distinct) {
        return unique(keys.device().defaultQueue(), keys, distinct);
    }

    /**
     * Stores the first key of each run of equal ones at the start of {@code distinct}, which is as long as {@code
     * keys}. Waits, and returns how many. Runs on the given queue.
     */
    public static <N extends Num<N>> long unique(CommandQueue queue, NumArray<N> keys, NumArray<N> distinct) {
        return counted(queue, count -> findRuns(new Arguments("unique", queue), keys, distinct, count));
    }

    /**
     * Stores the first key of each run of equal ones at the start of {@code distinct}, which is as long as {@code
     * keys}. Stores how many in {@code count}, of length 1.
     */
    public static <N extends Num<N>> void uniqueInto(NumArray<N> keys, NumArray<N> distinct, LongArray count) {
        uniqueInto(keys.device().defaultQueue(), keys, distinct, count);
    }

    /**
     * Stores the first key of each run of equal ones at the start of {@code distinct}, which is as long as {@code
     * keys}. Stores how many in {@code count}, of length 1. Runs on the given queue.
     */
    public static <N extends Num<N>> void uniqueInto(
            CommandQueue queue, NumArray<N> keys, NumArray<N> distinct, LongArray count) {
        findRuns(new Arguments("uniqueInto", queue), keys, distinct, count);
    }

    /**
     * As {@code unique}, and combines each run's elements in order, at the same place in {@code out}. The functions
     * must not read either output. Waits, and returns how many.
     */
    public static <K extends Num<K>, N extends Num<N>> long reduceByKey(
            NumArray<K> keys, Specialized<Aggregation<N>> f, NumArray<K> distinct, NumArray<N> out) {
        return reduceByKey(keys.device().defaultQueue(), keys, f, distinct, out);
    }

    /**
     * As {@code unique}, and combines each run's elements in order, at the same place in {@code out}. The functions
     * must not read either output. Waits, and returns how many. Runs on the given queue.
     */
    public static <K extends Num<K>, N extends Num<N>> long reduceByKey(
            CommandQueue queue,
            NumArray<K> keys,
            Specialized<Aggregation<N>> f,
            NumArray<K> distinct,
            NumArray<N> out) {
        return counted(
                queue,
                count -> SegmentPass.run(
                        new Arguments("reduceByKey", queue),
                        keys,
                        distinct,
                        out,
                        count,
                        (range, pass, totals) ->
                                TableTemplatesKernels.reduceNumbers(queue, range, f, pass, totals, out)));
    }

    /**
     * As {@code unique}, and combines each run's elements in order, at the same place in {@code out}. The functions
     * must not read either output. Waits, and returns how many.
     */
    public static <K extends Num<K>, R extends Record> long reduceByKey(
            NumArray<K> keys, Specialized<Aggregation<R>> f, NumArray<K> distinct, StructArray<R> out) {
        return reduceByKey(keys.device().defaultQueue(), keys, f, distinct, out);
    }

    /**
     * As {@code unique}, and combines each run's elements in order, at the same place in {@code out}. The functions
     * must not read either output. Waits, and returns how many. Runs on the given queue.
     */
    public static <K extends Num<K>, R extends Record> long reduceByKey(
            CommandQueue queue,
            NumArray<K> keys,
            Specialized<Aggregation<R>> f,
            NumArray<K> distinct,
            StructArray<R> out) {
        return counted(
                queue,
                count -> SegmentPass.run(
                        new Arguments("reduceByKey", queue),
                        keys,
                        distinct,
                        out,
                        count,
                        (range, pass, totals) ->
                                TableTemplatesKernels.reduceRecords(queue, range, f, pass, totals, out)));
    }

    /**
     * As {@code unique}, and combines each run's elements in order, at the same place in {@code out}. The functions
     * must not read either output. Stores how many in {@code count}, of length 1.
     */
    public static <K extends Num<K>, N extends Num<N>> void reduceByKeyInto(
            NumArray<K> keys, Specialized<Aggregation<N>> f, NumArray<K> distinct, NumArray<N> out, LongArray count) {
        reduceByKeyInto(keys.device().defaultQueue(), keys, f, distinct, out, count);
    }

    /**
     * As {@code unique}, and combines each run's elements in order, at the same place in {@code out}. The functions
     * must not read either output. Stores how many in {@code count}, of length 1. Runs on the given queue.
     */
    public static <K extends Num<K>, N extends Num<N>> void reduceByKeyInto(
            CommandQueue queue,
            NumArray<K> keys,
            Specialized<Aggregation<N>> f,
            NumArray<K> distinct,
            NumArray<N> out,
            LongArray count) {
        SegmentPass.run(
                new Arguments("reduceByKeyInto", queue),
                keys,
                distinct,
                out,
                count,
                (range, pass, totals) -> TableTemplatesKernels.reduceNumbers(queue, range, f, pass, totals, out));
    }

    /**
     * As {@code unique}, and combines each run's elements in order, at the same place in {@code out}. The functions
     * must not read either output. Stores how many in {@code count}, of length 1.
     */
    public static <K extends Num<K>, R extends Record> void reduceByKeyInto(
            NumArray<K> keys,
            Specialized<Aggregation<R>> f,
            NumArray<K> distinct,
            StructArray<R> out,
            LongArray count) {
        reduceByKeyInto(keys.device().defaultQueue(), keys, f, distinct, out, count);
    }

    /**
     * As {@code unique}, and combines each run's elements in order, at the same place in {@code out}. The functions
     * must not read either output. Stores how many in {@code count}, of length 1. Runs on the given queue.
     */
    public static <K extends Num<K>, R extends Record> void reduceByKeyInto(
            CommandQueue queue,
            NumArray<K> keys,
            Specialized<Aggregation<R>> f,
            NumArray<K> distinct,
            StructArray<R> out,
            LongArray count) {
        SegmentPass.run(
                new Arguments("reduceByKeyInto", queue),
                keys,
                distinct,
                out,
                count,
                (range, pass, totals) -> TableTemplatesKernels.reduceRecords(queue, range, f, pass, totals, out));
    }

    /**
     * Stores the first elements that a stable sort would give, and their positions. There are as many as {@code
     * values} is long. {@link Direction#DESCENDING} gives the greatest.
     */
    public static <N extends Num<N>> void topK(
            NumArray<N> x, Direction direction, NumArray<N> values, LongArray positions) {
        topK(x.device().defaultQueue(), x, direction, values, positions);
    }

    /**
     * Stores the first elements that a stable sort would give, and their positions. There are as many as {@code
     * values} is long. {@link Direction#DESCENDING} gives the greatest. Runs on the given queue.
     */
    public static <N extends Num<N>> void topK(
            CommandQueue queue, NumArray<N> x, Direction direction, NumArray<N> values, LongArray positions) {
        TopK.run(new Arguments("topK", queue), x, direction.descends(), values, positions);
    }

    private static long counted(CommandQueue queue, Consumer<LongArray> call) {
        try (LongArray count = LongArray.allocate(queue.device(), 1)) {
            call.accept(count);
            return count.get(0);
        }
    }

    private static void select(Arguments call, DeviceArray out, LongArray count, BiConsumer<Range, Selector> kernel) {
        call.array("out", out).array("count", count, 1).apart("count", count, "out", out);
        Selector.run(call.queue(), out.length(), count, kernel);
    }

    private static <N extends Num<N>> void findRuns(
            Arguments call, NumArray<N> keys, NumArray<N> distinct, LongArray count) {
        Runs.check(call, keys, distinct, count);
        try (Scratch scratch = new Scratch(call.queue())) {
            Runs.find(call.queue(), keys, distinct, Marks.in(scratch, keys.length(), count));
        }
    }
}
