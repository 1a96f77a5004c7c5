package dev.weft;

import dev.weft.internal.device.HostEventHandle;

/**
 * An event that the host signals, for queues to {@linkplain CommandQueue#waitFor(HostEvent) wait for}. It needs no
 * closing. If it is never signalled, the work that it holds back runs when its queue or device is closed, or the JVM
 * exits.
 */
public sealed interface HostEvent permits HostEventHandle {
    /** Lets the waiting work start. Any thread may call this, at any time, and it never waits for the device. */
    void signal();

    /** Whether {@link #signal()} has been called. */
    boolean isSignalled();
}
