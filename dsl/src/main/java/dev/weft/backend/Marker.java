package dev.weft.backend;

/** A point in a queue, reached when all commands before it have ended. */
public interface Marker {
    /**
     * Blocks until the point is reached, ignoring interrupts. Called once for each marker, in their order in the queue,
     * by one platform thread at a time, without the device's lock: commands may be enqueued meanwhile.
     *
     * @throws RuntimeException if the driver failed; it is passed on to whoever waits for the commands
     */
    void await();

    /**
     * Whether {@link #await()} would return or throw at once. It must not wait. It is called under the device's lock,
     * before that, when more queues are waited for than the run time has threads to block. With the default, one such
     * queue's long kernel delays the news of the others.
     */
    default boolean isReached() {
        return true;
    }

    /** When the point was reached, by a clock that the device's queues share. Called after awaiting a timed marker. */
    long nanoTime();

    /** Called once, after {@link #await()}, under the device's lock. */
    default void close() {}
}
