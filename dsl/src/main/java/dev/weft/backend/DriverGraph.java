package dev.weft.backend;

/** Recorded commands in the driver's own form, which any queue of the device can {@linkplain DriverQueue#replay replay}. */
public interface DriverGraph {
    /**
     * How many replays may be in flight, which is at least one and never changes. Each has a {@linkplain Replay#lane() lane}
     * to itself, for what it cannot share with the others, such as the host's copy of its fault records.
     */
    int lanes();

    /** Called once, when every replay has been awaited. Its buffers may have been freed already. It may wait. */
    void close();
}
