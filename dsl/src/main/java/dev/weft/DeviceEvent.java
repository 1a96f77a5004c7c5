package dev.weft;

import dev.weft.internal.runtime.EventHandle;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A point in a queue, from {@link CommandQueue#record()}. It needs no closing, and outlives its queue and device. */
public sealed interface DeviceEvent permits EventHandle {
    /** Whether the event is known to have been reached. This never waits, and never throws a fault. */
    boolean isDone();

    /**
     * Waits until the event is reached.
     *
     * @throws KernelException if earlier work in the queue had a fault that has not been thrown yet
     */
    void await();

    /**
     * A future that completes as {@link #await()} would return or throw. Nobody need look at a future, so a fault in
     * one is still thrown by the next wait, read or close. Cancelling it does not stop the work. Dependent
     * actions may block: they never run on a thread that Weft needs.
     */
    CompletableFuture<Void> toFuture();

    /** Awaits both events, which must be of one device, and returns the time between them by the device's clock. */
    Duration elapsedSince(DeviceEvent start);
}
