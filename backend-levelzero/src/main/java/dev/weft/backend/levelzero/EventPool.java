package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.*;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Objects;

/** A context's events, which are made in batches and used again and again. */
final class EventPool {
    private static final int BATCH = 64;
    private static final int POOL_HOST_VISIBLE = 1;
    private static final int SCOPE_HOST = 1 << 2;

    private final Context context;
    private final Allocator allocator;
    private final ArrayDeque<Event> idle = new ArrayDeque<>();

    /** Newest first, so that events go before their pool. */
    private final ArrayDeque<Runnable> disposals = new ArrayDeque<>();

    EventPool(Context context, Allocator allocator) {
        this.context = context;
        this.allocator = allocator;
    }

    /** An event that is not signalled. The caller is its one holder. */
    synchronized Event take() {
        if (idle.isEmpty()) {
            addBatch();
        }
        Event event = idle.pop();
        event.reset();
        return event.retain();
    }

    synchronized void takeBack(Event event) {
        idle.push(event);
    }

    private void addBatch() {
        UnifiedMemory words = allocator.onHost(BATCH * Long.BYTES);
        disposals.push(words::close);
        try (Arena arena = Arena.ofConfined()) {
            Fields batch = Struct.EVENT_POOL_DESC
                    .in(arena)
                    .set("flags", POOL_HOST_VISIBLE)
                    .set("count", BATCH);
            long devices =
                    arena.allocateFrom(JAVA_LONG, context.device.handle()).address();
            long pool = context.create(zeEventPoolCreate, context.handle, batch.address(), 1, devices);
            disposals.push(() -> context.release(zeEventPoolDestroy, pool));
            Fields one = Struct.EVENT_DESC.in(arena).set("signal", SCOPE_HOST).set("wait", SCOPE_HOST);
            for (long index = 0; index < BATCH; index++) {
                long event = context.create(
                        zeEventCreate, pool, one.set("index", index).address());
                disposals.push(() -> context.release(zeEventDestroy, event));
                MemorySegment word = Objects.requireNonNull(words.hostMemory()).asSlice(index * Long.BYTES, JAVA_LONG);
                idle.push(new Event(context, this, event, word));
            }
        }
    }

    synchronized void close() {
        disposals.forEach(Runnable::run);
    }
}
