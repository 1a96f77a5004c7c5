package dev.weft;

import dev.weft.internal.device.NativeQueueHandle;

/**
 * A queue as its driver knows it, lent to the body of {@link CommandQueue#enqueueNative}. Weft owns the handles: do not
 * destroy them.
 */
public sealed interface NativeQueue permits NativeQueueHandle {
    /** The {@code CUstream}, or Level Zero's immediate {@code ze_command_list_handle_t}. Only the body may add to it. */
    long handle();

    /** The {@code CUcontext} or {@code ze_context_handle_t}, which is valid until the device closes. */
    long context();

    /** The {@code CUdevice} or {@code ze_device_handle_t}. */
    long device();

    /** The {@code ze_driver_handle_t}, or 0 on CUDA. */
    long driver();

    /**
     * Where the device has the first element of an array that was listed, or of a slice of one.
     *
     * @throws IllegalArgumentException if it was not listed
     * @throws IllegalStateException if it is closed, or the body has returned
     */
    long address(DeviceArray array);
}
