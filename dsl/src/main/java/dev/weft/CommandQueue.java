package dev.weft;

import dev.weft.internal.device.QueueHandle;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs launches in the order of their submission. Work on an array also follows earlier conflicting work on it in other
 * queues. Any thread may use it.
 */
public sealed interface CommandQueue extends AutoCloseable permits QueueHandle {
    /** The device that runs the work. */
    Device device();

    /**
     * Submits the work of a graph of the same device, which is ordered like one launch that reads and writes all that the
     * graph does. The caller does not wait.
     *
     * @throws IllegalStateException if the graph, or an array that it uses, is closed; nothing is submitted then
     * @throws UnsupportedKernelException if a table that was compiled into one of its kernels has been changed
     */
    void replay(LaunchGraph graph);

    /**
     * Has another library enqueue work on this queue, on CUDA or Level Zero. That work is ordered, and keeps its arrays,
     * like one launch. The caller does not wait for it, but does wait for work before it that a {@link HostEvent} holds back.
     *
     * <p>The body runs once, on this thread, with CUDA's context current. Other threads' calls to the device wait
     * meanwhile, so it should only enqueue, and it may not use any of Weft's devices. If it throws, that is passed on, and
     * {@code writes} are spoilt.
     *
     * @param reads the arrays that the work only reads
     * @param writes those that it may write, and read too
     * @throws UnsupportedOperationException on any other back end
     * @throws IllegalArgumentException if an array is on another device
     * @throws IllegalStateException if an array is closed, or a {@link LaunchGraph} is being recorded
     */
    void enqueueNative(
            List<? extends DeviceArray> reads, List<? extends DeviceArray> writes, Consumer<NativeQueue> body);

    /** An event that is reached when the work submitted so far has ended. */
    DeviceEvent record();

    /** Makes work submitted from now on wait for an event of the same device. The caller does not wait. */
    void waitFor(DeviceEvent event);

    /** Holds back work submitted from now on until an event of the same device is signalled. The caller does not wait. */
    void waitFor(HostEvent event);

    /**
     * Waits for the work submitted so far.
     *
     * @throws KernelException if some of it had a fault. That is thrown once to the thread that launched the work,
     *     whoever else has had it, and to another thread if this queue has not thrown it yet.
     */
    void synchronize();

    /**
     * Waits for the work submitted so far, then frees the queue. Closing it again does nothing. A device's default
     * queue stays open until the device closes.
     *
     * @throws KernelException if there was a fault that this queue has not thrown, and that the thread which launched
     *     the work has not had; the queue is closed all the same
     */
    @Override
    void close();
}
