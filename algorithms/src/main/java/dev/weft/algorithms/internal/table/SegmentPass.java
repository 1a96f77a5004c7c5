package dev.weft.algorithms.internal.table;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.element.Buffer;
import dev.weft.algorithms.internal.element.Quad;
import dev.weft.algorithms.internal.scan.Marks;
import dev.weft.algorithms.internal.scan.Ordered;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.LongFunction;

/**
 * One launch of a reduction of each run of elements. In the first, a group reduces what its chunk has of each run. In the
 * second, one group adds what earlier chunks had of the runs that cross them. Chunks depend only on the length, so all
 * devices give the same bits.
 *
 * @param heads where runs start
 */
@DeviceCode
public record SegmentPass(Marks heads, int chunk, boolean joins) {
    private static final int WANTED_CHUNKS = 4096;
    private static final int LONGEST_CHUNK = 8 * Marks.TILE;

    /** Neighbouring elements: how many runs start among them, and the total since the last such start. */
    private record Segment<T>(int runs, T total) {}

    public interface Launcher<A> {
        void launch(Range range, SegmentPass pass, A totals);
    }

    public static <K extends Num<K>, A extends DeviceArray> void run(
            Arguments call, NumArray<K> keys, NumArray<K> distinct, A out, LongArray count, Launcher<A> kernel) {
        Runs.check(call, keys, distinct, count);
        call.array("out", out, keys.length());
        call.apart("out", out, "keys", keys)
                .apart("out", out, "distinct", distinct)
                .apart("count", count, "out", out);
        CommandQueue queue = call.queue();
        int chunk = Math.clamp(Long.highestOneBit(keys.length() / WANTED_CHUNKS), Marks.TILE, LONGEST_CHUNK);
        long chunks = Math.ceilDiv(keys.length(), chunk);
        try (Scratch scratch = new Scratch(queue)) {
            Marks heads = Marks.in(scratch, keys.length(), count);
            A totals = scratch.like(out, chunks);
            SegmentPass within = new SegmentPass(heads, chunk, false);
            // A launch over nothing checks the factory's arguments before the keys are written.
            kernel.launch(Range.ofGroups(0), within, totals);
            Runs.find(queue, keys, distinct, heads);
            kernel.launch(Range.ofGroups(chunks), within, totals);
            kernel.launch(Range.ofGroups(1), new SegmentPass(heads, chunk, true), totals);
        }
    }

    /** {@code tails} holds each chunk's total since its last head. */
    public <T> void reduce(
            GroupItem it, T identity, BinaryOperator<T> op, LongFunction<T> element, Buffer<T> tails, Buffer<T> out) {
        Segment<T> none = new Segment<>(0, identity);
        BinaryOperator<Segment<T>> join =
                (a, b) -> new Segment<>(a.runs() + b.runs(), b.runs() > 0 ? b.total() : op.apply(a.total(), b.total()));
        if (joins) {
            long chunks = Math.ceilDiv(heads.length(), chunk);
            new Ordered<>(chunks, chunks, none, join, i -> new Segment<>(hasHead(i) ? 1 : 0, tails.get(i)))
                    .scan(it, none, (i, before, after) -> {
                        if (i > 0 && hasHead(i)) {
                            long crossing = heads.before(i * chunk) - 1;
                            out.set(crossing, op.apply(before.total(), out.get(crossing)));
                        }
                        if (i == chunks - 1) {
                            out.set(heads.count().get(0) - 1, after.total());
                        }
                    });
            return;
        }

        long first = it.groupIndex() * chunk;
        long open = heads.before(first) - 1;
        Segment<T> earlier = none;
        for (long row = first; row < Math.min(first + chunk, heads.length()); row += Marks.ROW) {
            long at = row + (long) Marks.RUN * it.localIndex();
            Run<T> run = at + Marks.RUN <= heads.length()
                    ? Run.of(i -> element.apply(at + i))
                    : Run.of(i -> at + i < heads.length() ? element.apply(at + i) : identity);
            int bits = heads.of(at);
            T tail = identity;
            for (@Unroll int i = 0; i < Marks.RUN; i++) {
                tail = op.apply((bits & (1 << i)) != 0 ? identity : tail, run.get(i));
            }
            Segment<T> own = new Segment<>(Integer.bitCount(bits), tail);
            Segment<T> before = join.apply(earlier, it.exclusiveScan(own, none, join));
            long place = open + before.runs();
            T total = before.total();
            for (@Unroll int i = 0; i < Marks.RUN; i++) {
                if ((bits & (1 << i)) != 0) {
                    if (i > 0 || at > 0) {
                        out.set(place, total);
                    }
                    place++;
                    total = identity;
                }
                total = op.apply(total, run.get(i));
            }
            earlier = it.broadcast(join.apply(before, own), it.groupSize() - 1);
        }
        if (it.localIndex() == 0) {
            tails.set(it.groupIndex(), earlier.total());
        }
    }

    private boolean hasHead(long index) {
        return heads.before((index + 1) * chunk) > heads.before(index * chunk);
    }

    /** An item's elements of a row. */
    private record Run<T>(Quad<T> low, Quad<T> high) {
        static <T> Run<T> of(IntFunction<T> element) {
            return new Run<>(Quad.of(element), Quad.of(i -> element.apply(4 + i)));
        }

        T get(int index) {
            return index < 4 ? low.get(index) : high.get(index - 4);
        }
    }
}
