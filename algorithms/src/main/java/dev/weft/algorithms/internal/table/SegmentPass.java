package dev.weft.algorithms.internal.table;

import dev.weft.ByteArray;
import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.element.Pairwise;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;
import dev.weft.algorithms.internal.scan.PrefixPass;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.function.BinaryOperator;
import java.util.function.LongFunction;

/**
 * One launch of a reduction of each run of elements, as a scan that starts afresh at each run.
 *
 * @param heads is not zero where a run starts
 * @param runs for each chunk, the count that goes with its total
 */
@DeviceCode
public record SegmentPass(PrefixPass pass, ByteArray heads, LongArray runs) {
    /** Neighbouring elements: how many runs start among them, and the total since the last such start. */
    record Segment<T>(long runs, T total) {}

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
        long chunks = PrefixPass.chunksIn(keys.length());
        try (Scratch scratch = new Scratch(queue);
                ByteArray heads = ByteArray.allocate(queue.device(), keys.length())) {
            LongArray runs = scratch.longs(chunks);
            A totals = scratch.like(out, chunks);
            // A launch over nothing checks the factory's arguments before the keys are written.
            kernel.launch(
                    Range.ofGroups(0),
                    new SegmentPass(new PrefixPass(0, 0, PrefixPass.Step.TOTALS), heads, runs),
                    totals);
            Runs.find(queue, keys, distinct, heads, count);
            PrefixPass.run(
                    keys.length(), (range, pass) -> kernel.launch(range, new SegmentPass(pass, heads, runs), totals));
        }
    }

    public <T> void reduce(
            GroupItem it,
            T identity,
            BinaryOperator<T> op,
            LongFunction<T> element,
            Source<T> load,
            Sink<T> store,
            Sink<T> out) {
        Pairwise<Segment<T>> tree = new Pairwise<>(
                new Segment<>(0, identity),
                (a, b) ->
                        new Segment<>(a.runs() + b.runs(), b.runs() > 0 ? b.total() : op.apply(a.total(), b.total())));
        pass.scan(
                it,
                tree,
                i -> new Segment<>(heads.get(i), element.apply(i)),
                i -> new Segment<>(runs.get(i), load.get(i)),
                (i, segment) -> {
                    runs.set(i, segment.runs());
                    store.set(i, segment.total());
                },
                (i, _, upTo) -> {
                    if (i == heads.length() - 1 || heads.get(i + 1) != 0) {
                        // As in any reduction, this makes 0 of a sum of -0s.
                        out.set(upTo.runs() - 1, op.apply(identity, upTo.total()));
                    }
                });
    }
}
