package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_EVENT_DEFAULT;
import static dev.weft.backend.cuda.Constants.CU_EVENT_DISABLE_TIMING;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A device's events, which are used again, and the clock that the timed ones tell. Any thread may use it. */
final class Events {
    private final Context context;
    private final Deque<Event> timed = new ArrayDeque<>();
    private final Deque<Event> untimed = new ArrayDeque<>();

    /** The driver gives only the time between two events, as a {@code float}. So each is measured from the last. */
    private @Nullable Event latest;

    private long latestNanos;

    /** An event, which goes back when all who hold it have released it. */
    final class Event {
        final long handle;
        private final Deque<Event> home;
        private int holders;

        private Event(long handle, Deque<Event> home) {
            this.handle = handle;
            this.home = home;
        }

        Event retain() {
            synchronized (Events.this) {
                holders++;
                return this;
            }
        }

        void release() {
            synchronized (Events.this) {
                if (--holders == 0) {
                    home.push(this);
                }
            }
        }
    }

    Events(Context context) {
        this.context = context;
    }

    synchronized Event take(boolean isTimed) {
        Deque<Event> home = isTimed ? timed : untimed;
        Event event = home.isEmpty()
                ? new Event(
                        context.create(Cu.cuEventCreate, isTimed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING), home)
                : home.pop();
        return event.retain();
    }

    /** When a timed event was reached. */
    synchronized long nanoTime(Event event) {
        Event before = latest;
        if (before != null) {
            float millis =
                    Float.intBitsToFloat((int) context.create(Cu.cuEventElapsedTime, before.handle, event.handle));
            latestNanos += Math.round(millis * 1e6);
        }
        latest = event.retain();
        if (before != null) {
            before.release();
        }
        return latestNanos;
    }

    synchronized void close() {
        Stream.of(Stream.ofNullable(latest), timed.stream(), untimed.stream())
                .flatMap(Function.identity())
                .forEach(event -> context.release(Cu.cuEventDestroy_v2, event.handle));
    }
}
