package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.zeEventHostReset;
import static dev.weft.backend.levelzero.Ze.zeEventHostSignal;
import static dev.weft.backend.levelzero.Ze.zeEventHostSynchronize;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An event that the host can see, and a word for a timestamp. It counts its holders, since resetting it before a
 * queue has passed its wait would stop that queue for ever.
 */
final class Event {
    static final long FOR_EVER = -1;

    final long handle;

    private final Context context;
    private final EventPool pool;
    private final MemorySegment timestamp;
    private final AtomicInteger holders = new AtomicInteger();

    Event(Context context, EventPool pool, long handle, MemorySegment timestamp) {
        this.context = context;
        this.pool = pool;
        this.handle = handle;
        this.timestamp = timestamp;
    }

    Event retain() {
        holders.incrementAndGet();
        return this;
    }

    void release() {
        if (holders.decrementAndGet() == 0) {
            pool.takeBack(this);
        }
    }

    /** Returns false if the time ran out. */
    boolean await(long nanos) {
        return context.await(zeEventHostSynchronize, handle, nanos);
    }

    /** No command may still need it. */
    void reset() {
        context.call(zeEventHostReset, handle);
    }

    /** Does not throw, since closing a lost device opens its gates. */
    void signal() {
        context.release(zeEventHostSignal, handle);
    }

    long timestampAddress() {
        return timestamp.address();
    }

    long timestamp() {
        return timestamp.get(JAVA_LONG, 0);
    }
}
