package dev.weft;

import dev.weft.internal.device.DeviceCatalog;
import dev.weft.internal.device.DeviceHandle;
import dev.weft.internal.driver.SyncScope;
import java.lang.foreign.Arena;
import java.util.List;

/** Something that runs kernels, and owns arrays and queues. Any thread may use it. */
public sealed interface Device extends AutoCloseable permits DeviceHandle {
    /** The devices of every back end. A driver that fails is logged and left out. */
    static List<DeviceInfo> list() {
        return list(DeviceOptions.fromEnvironment());
    }

    /** The devices as they would be if opened with these options. */
    static List<DeviceInfo> list(DeviceOptions options) {
        return List.copyOf(DeviceCatalog.installed(options).list());
    }

    /** The GPUs among {@link #list()}, each once. Of two back ends that list one, it is under the one that {@link #open()} prefers. */
    static List<DeviceInfo> gpus() {
        return List.copyOf(
                DeviceCatalog.installed(DeviceOptions.fromEnvironment()).gpus());
    }

    /**
     * Opens the device that the environment variable {@code WEFT_DEVICE} names, else the best GPU that {@linkplain
     * DeviceInfo#hasExactFloats() has exact floats}, else {@code cpu}.
     *
     * @throws IllegalArgumentException if the variable names no device; the message lists those there are
     */
    static Device open() {
        return open(DeviceOptions.fromEnvironment());
    }

    /** As {@link #open()}, with these options in place of the environment's. */
    static Device open(DeviceOptions options) {
        return DeviceCatalog.installed(options).openDefault(System.getenv("WEFT_DEVICE"));
    }

    /**
     * Opens a device by its {@linkplain DeviceInfo#id() id}, ignoring letter case and surrounding spaces. Each call
     * gives a device of its own, which shares no arrays with the others.
     *
     * @throws IllegalArgumentException if there is no such device; the message lists those there are
     */
    static Device open(String id) {
        return open(id, DeviceOptions.fromEnvironment());
    }

    /** As {@link #open(String)}, with these options in place of the environment's. */
    static Device open(String id, DeviceOptions options) {
        return DeviceCatalog.installed(options).open(id);
    }

    /**
     * Runs {@code body} with {@link DevicePolicy#SYNC_EACH_SUBMISSION} suspended, on this thread alone. Under that
     * policy, a thread that submits work behind a {@link HostEvent} would otherwise never get to signal it.
     */
    static void suspendingSync(Runnable body) {
        SyncScope.suspending(body);
    }

    /** What this device is, and its limits. */
    DeviceInfo info();

    /** The queue for launches that are given the device, and for fills and copies between its arrays. */
    CommandQueue defaultQueue();

    /** A queue whose work may overlap that of the others. */
    CommandQueue newQueue();

    /** An event, not yet signalled, for this device's queues to wait for. */
    HostEvent newHostEvent();

    /**
     * An arena of pinned host memory. This device's arrays copy to and from its segments, and slices of them, directly
     * and at the full speed of the bus. Any thread may use or close it, closing it again does nothing, and it closes with
     * the device. Each allocation is a slow call to the driver, so make few and slice them.
     */
    Arena newPinnedArena();

    /**
     * Waits for the work submitted so far to all queues.
     *
     * @throws KernelException if some of it had a fault that has not been thrown yet, or that this thread launched and
     *     has not had. Another thread's fault stays with its queue.
     */
    void synchronize();

    /**
     * Waits for all work, then frees every array and queue of this device. Closing it again does nothing.
     *
     * @throws KernelException if there was a fault that has not been thrown yet; the device is closed all the same
     * @throws IllegalStateException if I/O or a native call is using a segment of a {@linkplain #newPinnedArena pinned
     *     arena}. The device is closed and all else freed; that arena stays until it, or the device, is closed again.
     */
    @Override
    void close();
}
