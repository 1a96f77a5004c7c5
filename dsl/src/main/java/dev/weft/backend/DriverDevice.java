package dev.weft.backend;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** An open device. Any thread may call it, and several at once. */
public interface DriverDevice {
    /**
     * Allocates at least one element, and no more than the device's limit for one allocation.
     *
     * @throws dev.weft.DeviceOutOfMemoryException if there is no room; the run time then makes room and tries again
     */
    Buffer allocate(BufferShape shape);

    /**
     * Allocates a buffer whose {@link Buffer#hostMemory()} is native, and which {@link DriverQueue#copy} takes along
     * with a buffer that has none. The default suits a device that has no buffers of that kind.
     */
    default Buffer allocateStaging(long bytes) {
        return new NativeBuffer(bytes);
    }

    /**
     * Prepares a kernel that the device has every feature for. The run time keeps the result until the device closes.
     *
     * @param rank the number of axes that the program will be launched with, 1 to 3
     * @param subGroupSize one of the sizes on offer, or empty to leave the choice to the driver
     */
    Program build(CompiledKernel kernel, int rank, OptionalInt subGroupSize);

    DriverQueue newQueue();

    /**
     * Builds the driver's own form of some recorded commands, for {@link DriverQueue#replay}. Without one, the run time
     * enqueues them one by one at each replay. It is called under the lock that the queues' calls have, so it may set a
     * program's arguments, and must not wait for work.
     *
     * @param nodes at least one, in the order of their recording
     * @throws dev.weft.DeviceOutOfMemoryException as {@link #allocate} does
     */
    default Optional<DriverGraph> buildGraph(List<GraphNode> nodes) {
        return Optional.empty();
    }

    /** Present if other libraries can use this device's memory. Its queues must then {@link DriverQueue#lend} themselves. */
    default Optional<SharedMemory> sharedMemory() {
        return Optional.empty();
    }

    /**
     * Called at the start of all that a user asks but closing, so it should answer from memory.
     *
     * @throws dev.weft.DeviceException if the device is lost
     */
    default void requireUsable() {}

    /** Called once, last: all work has ended, and every queue, graph, program and buffer is closed. */
    void close();

    /** Called when the JVM is exiting and has given up waiting for work. The driver must not hold up the exit. */
    default void abandon() {}

    /** Whether launches run the user's own method, so that {@link Dispatch#method()} is needed. */
    default boolean callsMethod() {
        return false;
    }
}
