package dev.weft.backend;

import java.util.function.Consumer;

/**
 * Runs commands one after another, in the background.
 *
 * <p>The run time calls these methods under a lock that all queues of the device share, so they never overlap, and must
 * not wait for work to finish, unless a policy asks for it. No command is empty. Threads that a queue starts must be
 * daemons. A call that throws {@link dev.weft.DeviceOutOfMemoryException} must leave the queue usable: the run time may
 * make room and repeat it.
 */
public interface DriverQueue {
    /** The most commands that are ever enqueued without a later marker having been awaited. */
    int CAPACITY = 1024;

    /**
     * Enqueues a kernel. Faults and prints go to {@link Dispatch#report()}, before the next marker's {@link
     * Marker#await()} returns. A fault ends its own launch only: later commands run as usual. Of the launches not yet
     * awaited, at most one prints.
     *
     * @param dispatch valid only during this call; see {@link Dispatch#detach()}
     */
    void launch(Program program, Dispatch dispatch);

    /** Enqueues a copy between ranges that do not overlap, though they may be in one buffer. */
    void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes);

    /**
     * Enqueues filling a range with the low {@code patternBytes} (1, 2, 4 or 8) of {@code pattern}. The offset and the
     * size are multiples of that.
     */
    void fill(Buffer target, long offset, long bytes, long pattern, int patternBytes);

    /**
     * Enqueues all the nodes of a graph, as one command. Only for a device that {@linkplain DriverDevice#buildGraph builds
     * graphs}. The run time sees to it that one graph's replays never overlap, and that its buffers are open. Each launch
     * starts with a clean fault record, and its fault goes to {@code replay} before the next marker's {@link
     * Marker#await()} returns.
     */
    default void replay(DriverGraph graph, Replay replay) {
        throw new UnsupportedOperationException("A back end that builds graphs must replay them");
    }

    /**
     * Calls {@code borrower} once, on this thread, and makes all that it enqueues one command, even if it throws. Only for a
     * device that {@linkplain DriverDevice#sharedMemory shares its memory}. Every gate that comes before has been opened.
     */
    default void lend(Consumer<NativeHandles> borrower) {
        throw new UnsupportedOperationException("A back end that shares its memory must lend its queues");
    }

    /** Enqueues a marker, and sees to it that the commands before it get under way. */
    Marker mark(boolean timed);

    /** Makes later commands wait for an open marker of another queue of this device. It may be closed meanwhile. */
    void waitFor(Marker marker);

    /** Enqueues a closed gate. Markers before it must still be reached, and the other queues must go on. */
    Gate gate();

    /** Called once, when every command has been awaited. Unlike the rest, it may wait, and overlap other queues' calls. */
    void close();
}
