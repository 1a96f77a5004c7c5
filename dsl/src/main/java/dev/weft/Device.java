package dev.weft;

import dev.weft.internal.runtime.DeviceCatalog;
import dev.weft.internal.runtime.DeviceHandle;
import java.util.List;

/** Something that runs kernels, and owns arrays and queues. Any thread may use it. */
public sealed interface Device extends AutoCloseable permits DeviceHandle {
    /** The devices of every back end. A driver that fails is logged and left out. */
    static List<DeviceInfo> list() {
        return List.copyOf(DeviceCatalog.installed().list());
    }

    /**
     * Opens the device that the environment variable {@code WEFT_DEVICE} names, else the best GPU, else {@code cpu}.
     *
     * @throws IllegalArgumentException if the variable names no device; the message lists those there are
     */
    static Device open() {
        return DeviceCatalog.installed().openDefault(System.getenv("WEFT_DEVICE"));
    }

    /**
     * Opens a device by its {@linkplain DeviceInfo#id() id}, ignoring letter case and surrounding spaces. Each call
     * gives a device of its own, which shares no arrays with the others.
     *
     * @throws IllegalArgumentException if there is no such device; the message lists those there are
     */
    static Device open(String id) {
        return DeviceCatalog.installed().open(id);
    }

    /** What this device is, and its limits. */
    DeviceInfo info();

    /** The queue for launches that are given the device, and for fills and copies between its arrays. */
    CommandQueue defaultQueue();

    /** A queue whose work may overlap that of the others. */
    CommandQueue newQueue();

    /**
     * Waits for the work submitted so far to all queues.
     *
     * @throws KernelException if some of it had a fault that has not been thrown yet
     */
    void synchronize();

    /**
     * Waits for all work, then frees every array and queue of this device. Closing it again does nothing.
     *
     * @throws KernelException if there was a fault that has not been thrown yet; the device is closed all the same
     */
    @Override
    void close();
}
