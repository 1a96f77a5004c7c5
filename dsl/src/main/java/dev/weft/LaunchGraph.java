package dev.weft;

import dev.weft.internal.device.GraphHandle;
import java.util.function.Consumer;

/**
 * Launches, copies and fills that were recorded once, for {@link CommandQueue#replay} to submit in one step. A replay has
 * the effect of the recorded calls in their order, though those that do not conflict may overlap. Ranges and scalars are
 * frozen, so keep what varies in an array, and write it with {@code fill}, which does not wait. Any thread may use it.
 *
 * {@snippet :
 * try (LaunchGraph step = LaunchGraph.record(device, queue -> {
 *     ModelKernels.layer(queue, range, position, x, y);
 *     Algorithms.sumInto(queue, y, total);
 * })) {
 *     for (int i = 0; i < n; i++) {
 *         position.fill(i);
 *         device.defaultQueue().replay(step);
 *     }
 * }
 * }
 */
public sealed interface LaunchGraph extends AutoCloseable permits GraphHandle {
    /**
     * Calls {@code body} once, and records the work that it gives to its queue, or to the device's default queue, which is
     * where copies and fills go. None of it runs yet. Other threads use the device as usual, and cannot use that queue.
     *
     * <p>An array that the body allocates starts each replay as zeros. If the body closes it too, it is a temporary, which
     * the graph keeps until it is closed itself. If the body throws, nothing is recorded, and the temporaries are freed.
     *
     * @throws IllegalStateException if the body waits for the device, copies to or from the host, uses an event or another
     *     queue of the device, or records or replays a graph on it
     */
    static LaunchGraph record(Device device, Consumer<CommandQueue> body) {
        return GraphHandle.record(device, body);
    }

    /** The device whose queues can replay it. */
    Device device();

    /**
     * Ends the use of this graph, without waiting. It and its temporaries are freed once the replays already submitted have
     * ended. Closing again does nothing.
     */
    @Override
    void close();
}
