package dev.weft.internal.queue;

import dev.weft.backend.Gate;

/** One queue's wait for a host event. Each has a gate of its own, so that closing a queue releases no other. */
public final class HostWait {
    private final Gate gate;
    private volatile boolean released;

    HostWait(Gate gate) {
        this.gate = gate;
    }

    boolean isReleased() {
        return released;
    }

    /** Needs no other lock. It counts as released only once the driver has all that the gate kept on the host. */
    public synchronized void release() {
        if (!released) {
            try {
                gate.open();
            } finally {
                released = true;
            }
        }
    }

    /** A queue that has failed can pass a gate that was never opened. */
    synchronized void close() {
        release();
        gate.close();
    }
}
