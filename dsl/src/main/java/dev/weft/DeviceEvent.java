package dev.weft;

import dev.weft.internal.device.EventHandle;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A point in a queue, from {@link CommandQueue#record()}. It needs no closing, and outlives its queue and device. */
public sealed interface DeviceEvent permits EventHandle {
    /** Whether the event is known to have been reached. This never waits, and never throws a fault. */
    boolean isDone();

    /**
     * Waits until the event is reached.
     *
     * @throws KernelException for a fault of earlier work in the queue, as {@link CommandQueue#synchronize()} does
     */
    void await();

    /**
     * A future that completes when the event is reached. It fails with a fault of the queue's work since the last event
     * that has a future, unless that was thrown before this event was recorded. Nobody need look at a future, so its
     * fault is still thrown by the next wait, read or close. Cancelling it does not stop the work. Dependent actions may
     * block: they never run on a thread that Weft needs.
     */
    CompletableFuture<Void> toFuture();

    /** Awaits both events, which must be of one device, and returns the time between them by the device's clock. */
    Duration elapsedSince(DeviceEvent start);
}
