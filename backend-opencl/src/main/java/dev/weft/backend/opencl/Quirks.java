package dev.weft.backend.opencl;

import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.backend.common.system.SignalHandlers;
import java.util.List;
import java.util.Set;

/**
 * Everything that differs between drivers, beyond what {@code DeviceFacts} says.
 *
 * @param options build options for every kernel
 * @param preamble the files that go before each kernel's source; see {@link Preamble}
 * @param fencesDevice whether OpenCL C has a fence that orders memory across groups
 * @param maxItemsOnAxis the most items, padding included, that a launch may have along one axis
 * @param hasQuickArithmetic whether the steps of the prelude's quick division and square root are those that the
 *     driver's own compiler takes. They are for NVIDIA's compute capabilities 7.5 to 12.
 * @param commitsLazily whether a buffer takes memory only when first used. GPUs' drivers do that, so a shortage would
 *     surface in some later launch. Writing one byte at once costs a round trip for each buffer that is not pooled.
 * @param needsFlush whether a launch may sit in the driver until the queue is flushed. NVIDIA's starts by itself.
 * @param understatesGroupSize whether a kernel's reported largest group is not to be believed. NVIDIA's may say 256 for
 *     a kernel that runs with 1024, so there the launch itself decides.
 * @param fillLimit the offset from which {@code clEnqueueFillBuffer} is not used. NVIDIA's has hung on 2 GiB and more;
 *     a kernel does the same work, at the cost of one small build.
 * @param cachesBuilds whether the driver keeps its own cache, and is slowed by being asked for a binary. PoCL then
 *     compiles the kernel once more, for groups of any size.
 * @param installsCrashHandlers whether this is Intel's CPU runtime; see {@link SignalHandlers}
 * @param skipsIdleLanes whether items that will store nothing may not be started, even if others shuffle from them
 * @param reachesPinnedMemory whether a kernel can write to mapped host memory by its address. That is outside the
 *     standard, but Intel's CPU runtime and, on Linux, NVIDIA's driver allow it. A wait then reads no fault records.
 * @param packsArguments whether a kernel gets its numbers in one struct, with the address of its fault buffer. NVIDIA's
 *     driver takes 0.06 microseconds a launch for each argument, changed or not, and 0.3 for each buffer. The address is
 *     of shared virtual memory, which the same two drivers let a kernel reach unannounced.
 */
record Quirks(
        SubGroups subGroups,
        List<String> options,
        List<String> preamble,
        boolean fencesDevice,
        long maxItemsOnAxis,
        Division division,
        boolean hasQuickArithmetic,
        boolean commitsLazily,
        boolean needsFlush,
        boolean understatesGroupSize,
        long fillLimit,
        boolean cachesBuilds,
        boolean installsCrashHandlers,
        boolean skipsIdleLanes,
        boolean reachesPinnedMemory,
        boolean packsArguments,
        Set<SpirvFeature> spirvFeatures) {

    /** How the driver rounds single-precision division and square root. */
    enum Division {
        LOOSE,
        ROUNDED_IF_ASKED,
        ROUNDED
    }

    /** How generated code reaches sub-groups. */
    enum SubGroups {
        NONE,
        /** Warps, through inline PTX. */
        NVIDIA,
        /** With a size that the kernel may require. */
        INTEL,
        /** With a size that the driver chooses. */
        KHR,
        /** Cut by the preamble from the hardware's waves, in any size that fits. Only Weft's OpenCL C gets these. */
        CUT
    }
}
