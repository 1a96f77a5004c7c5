package dev.weft;

import dev.weft.internal.launch.RangeSpec;
import dev.weft.internal.tune.Tuning;
import dev.weft.internal.tune.TuningStore;
import java.util.function.BiConsumer;

/** Picks a kernel's group shape by measuring. */
public final class Tuner {
    private Tuner() {}

    /**
     * Returns the range in the groups with which a kernel ran fastest on a device, or with the choice left to Weft if
     * nothing was clearly faster or the kernel declares its shape. The answer is remembered, in the folder that {@code
     * WEFT_CACHE} names, for this kernel's code, this device and driver, and ranges of about this size. A
     * {@link ForeignKernel} is measured at every call.
     *
     * <p>The kernel runs many times when measuring and not at all when the answer is remembered, so give it outputs that
     * may be overwritten. Its results must not depend on the group shape.
     *
     * @param launch launches one kernel, on the queue and over the range that it is given, which may be empty
     * @throws IllegalArgumentException if the range counts groups, since their shape would change its size
     */
    public static Range tune(Device device, Range range, BiConsumer<CommandQueue, Range> launch) {
        return Tuning.tune(device, (RangeSpec) range, launch, TuningStore.SHARED);
    }
}
