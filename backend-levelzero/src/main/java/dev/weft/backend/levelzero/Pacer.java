package dev.weft.backend.levelzero;

import dev.weft.internal.driver.SyncScope;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Level Zero's part of {@link dev.weft.DevicePolicy#SYNC_EACH_SUBMISSION}, for one open device.
 *
 * <p>Symptom: the last items of a kernel or copy never land, and no call fails.
 *
 * <p>Driver: Intel's LTS releases, when several processes share a GPU and a wait covers more than one submission.
 *
 * <p>Remedy: let each submission end before the next. The run time waits after each of its commands, but one of those
 * may be several appends, such as zeroing an array, the kernel, and fetching its faults. This waits between those.
 * A closed list is one submission, however many commands it has.
 *
 * <p>Cost: about three times the time, by report. These waits hold the run time's lock, so they are left out while a
 * gate is closed: the thread that will open it may need that lock first.
 */
final class Pacer {
    private final EventPool events;
    private final AtomicInteger closedGates = new AtomicInteger();

    Pacer(EventPool events) {
        this.events = events;
    }

    void gateClosed() {
        closedGates.incrementAndGet();
    }

    void gateOpened() {
        closedGates.decrementAndGet();
    }

    boolean mayWait() {
        return closedGates.get() == 0 && !SyncScope.isSuspended();
    }

    /** Comes before each append but a marker's. */
    void settle(CommandList list) {
        if (mayWait()) {
            Event event = events.take();
            list.signal(event);
            event.await(Event.FOR_EVER);
            event.release();
        }
    }
}
