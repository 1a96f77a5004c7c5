package dev.weft.algorithms.internal.scratch;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.StructArray;
import dev.weft.internal.array.ApiAccess;
import java.util.ArrayList;
import java.util.List;

/** The temporaries of one call. */
public final class Scratch implements AutoCloseable {
    private final CommandQueue queue;
    private final List<DeviceArray> toKeep = new ArrayList<>();
    private final List<DeviceArray> toClose = new ArrayList<>();

    public Scratch(CommandQueue queue) {
        this.queue = queue;
    }

    /** An array of primitives, whose contents may be anything. */
    public <A extends DeviceArray> A take(Class<A> type, long length) {
        // The cache is not held meanwhile, so an allocation that does not fit can have it emptied.
        A array = ScratchCache.of(queue)
                .take(type, length)
                .orElseGet(() -> Primitives.allocate(queue.device(), type, length));
        ApiAccess.reuse(array);
        toKeep.add(array);
        return array;
    }

    /** As {@link #take}, of any type. The cache cannot tell one record from another, so records are always new. */
    public <A extends DeviceArray> A like(A model, long length) {
        return model instanceof StructArray<?> ? zerosLike(model, length) : take(classOf(model), length);
    }

    /** A new array, from the device's pool. */
    public <A extends DeviceArray> A zerosLike(A model, long length) {
        A array = model instanceof StructArray<?> records
                ? classOf(model).cast(StructArray.allocate(queue.device(), records.type(), length))
                : Primitives.allocate(queue.device(), classOf(model), length);
        toClose.add(array);
        return array;
    }

    @Override
    public void close() {
        toKeep.forEach(ScratchCache.of(queue)::put);
        toClose.forEach(DeviceArray::close);
    }

    @SuppressWarnings("unchecked") // The classes of arrays are final.
    private static <A extends DeviceArray> Class<A> classOf(A array) {
        return (Class<A>) array.getClass();
    }
}
