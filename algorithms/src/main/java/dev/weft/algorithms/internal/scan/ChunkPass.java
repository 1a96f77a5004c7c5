package dev.weft.algorithms.internal.scan;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.Range;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.function.BinaryOperator;
import java.util.function.LongFunction;

/**
 * One launch of a reduction or scan by any operator. Users' kernels get it as a {@code ReducePass} or {@code ScanPass},
 * and their jars hold its device side, so what its fields mean cannot change.
 */
@DeviceCode
public record ChunkPass(long length, long chunk, boolean overPartials, boolean last) {
    private static final int LEAST_CHUNK = 4096;

    public interface Launcher<A> {
        void launch(CommandQueue queue, Range range, ChunkPass pass, A partials);
    }

    public static <A extends DeviceArray> void runReduction(
            CommandQueue queue, long length, A model, Launcher<A> kernel) {
        DeviceProfile.Chunks chunks = DeviceProfile.of(queue).split(length, LEAST_CHUNK);
        long count = chunks.count();
        try (Scratch scratch = new Scratch(queue)) {
            A partials = scratch.like(model, count);
            kernel.launch(queue, chunks.range(), new ChunkPass(length, chunks.size(), false, count == 1), partials);
            if (count > 1) {
                kernel.launch(queue, oneGroup(queue), new ChunkPass(count, count, true, true), partials);
            }
        }
    }

    public static <A extends DeviceArray> void runScan(CommandQueue queue, long length, A model, Launcher<A> kernel) {
        DeviceProfile.Chunks chunks = DeviceProfile.of(queue).split(length, LEAST_CHUNK);
        long count = chunks.count();
        try (Scratch scratch = new Scratch(queue)) {
            A partials = scratch.like(model, count);
            if (count > 1) {
                kernel.launch(queue, chunks.range(), new ChunkPass(length, chunks.size(), false, false), partials);
                kernel.launch(queue, oneGroup(queue), new ChunkPass(count, count, true, false), partials);
            }
            kernel.launch(queue, chunks.range(), new ChunkPass(length, chunks.size(), false, true), partials);
        }
    }

    private static Range oneGroup(CommandQueue queue) {
        return DeviceProfile.of(queue).range(1);
    }

    public <T> void reduce(
            GroupItem it,
            T identity,
            BinaryOperator<T> op,
            LongFunction<T> element,
            Source<T> load,
            Sink<T> store,
            Sink<T> out) {
        new Ordered<>(length, chunk, identity, op, i -> overPartials ? load.get(i) : element.apply(i))
                .reduce(it, (i, total) -> {
                    if (last) {
                        out.set(i, total);
                    } else {
                        store.set(i, total);
                    }
                });
    }

    public <T> void scan(
            GroupItem it,
            T identity,
            BinaryOperator<T> op,
            LongFunction<T> element,
            Source<T> load,
            Sink<T> store,
            Ordered.Prefixes<T> out) {
        if (!overPartials && !last) {
            new Ordered<>(length, chunk, identity, op, element).reduce(it, store);
            return;
        }
        T carry = it.groupIndex() == 0 ? identity : load.get(it.groupIndex());
        new Ordered<>(length, chunk, identity, op, i -> last ? element.apply(i) : load.get(i))
                .scan(it, carry, (i, before, after) -> {
                    if (last) {
                        out.accept(i, before, after);
                    } else {
                        store.set(i, before);
                    }
                });
    }
}
