package dev.weft.algorithms.internal.scratch;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.I32;
import dev.weft.I64;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.internal.array.ApiAccess;
import java.util.ArrayList;
import java.util.List;

/** The temporaries of one call. */
public final class Scratch implements AutoCloseable {
    private final CommandQueue queue;
    private final List<NumArray<?>> toKeep = new ArrayList<>();
    private final List<DeviceArray> toClose = new ArrayList<>();

    public Scratch(CommandQueue queue) {
        this.queue = queue;
    }

    /** An array of a number's type, whose contents may be anything. */
    public <N extends Num<N>> NumArray<N> take(N like, long length) {
        // The cache is not held meanwhile, so an allocation that does not fit can have it emptied.
        NumArray<N> array = ScratchCache.of(queue)
                .take(like, length)
                .orElseGet(() -> NumArray.allocate(queue.device(), like, length));
        ApiAccess.reuse(array);
        toKeep.add(array);
        return array;
    }

    public IntArray ints(long length) {
        return (IntArray) take(new I32(0), length);
    }

    /** A new array, from the device's pool. */
    public IntArray zeroInts(long length) {
        IntArray array = IntArray.allocate(queue.device(), length);
        toClose.add(array);
        return array;
    }

    public LongArray longs(long length) {
        return (LongArray) take(new I64(0), length);
    }

    /** As {@link #take}, of any type. The cache cannot tell one record from another, so records are always new. */
    public <A extends DeviceArray> A like(A model, long length) {
        return model instanceof NumArray<?> numbers ? as(model, takeLike(numbers, length)) : zerosLike(model, length);
    }

    private <N extends Num<N>> NumArray<N> takeLike(NumArray<N> model, long length) {
        return take(model.zero(), length);
    }

    /** A new array, from the device's pool. */
    public <A extends DeviceArray> A zerosLike(A model, long length) {
        DeviceArray array = model.allocateLike(length);
        toClose.add(array);
        return as(model, array);
    }

    @Override
    public void close() {
        toKeep.forEach(ScratchCache.of(queue)::put);
        toClose.forEach(DeviceArray::close);
    }

    @SuppressWarnings("unchecked") // The classes of arrays are final.
    private static <A extends DeviceArray> A as(A model, DeviceArray array) {
        return (A) model.getClass().cast(array);
    }
}
