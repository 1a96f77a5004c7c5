package dev.weft;

import dev.weft.internal.device.ForeignKernelHandle;

/**
 * A kernel of a {@link ForeignModule}. It runs exactly once for each point of the range, so the group's shape must divide
 * the range; where Weft chooses the shape, it does. Launches are ordered as those of any kernel. Any thread may use it.
 */
public sealed interface ForeignKernel permits ForeignKernelHandle {
    /** Launches it on the device's default queue. */
    void launch(Range range, Object... arguments);

    /**
     * Launches it, and returns without waiting.
     *
     * @param arguments a {@link DeviceArray} for a pointer to global or constant memory, {@link LocalBytes} for one to
     *     local memory, a number for a scalar, and a record or a {@code byte[]} for a struct or vector. In PTX or a
     *     cubin, one {@link LocalBytes} after the parameters sizes the dynamic shared memory
     * @throws IllegalArgumentException if they do not fit the kernel's parameters
     */
    void launch(CommandQueue queue, Range range, Object... arguments);

    /** How it would be launched over a range. This builds it. */
    LaunchPlan plan(Range range);
}
