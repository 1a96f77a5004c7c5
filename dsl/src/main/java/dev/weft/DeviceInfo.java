package dev.weft;

import dev.weft.internal.driver.DeviceFacts;
import java.util.List;
import java.util.Set;

/** What a device is, and its limits. */
public sealed interface DeviceInfo permits DeviceFacts {
    /** What {@link Device#open(String)} takes, such as {@code cpu} or {@code opencl:0}. */
    String id();

    /** The name that its maker gave it. */
    String name();

    /** The driver's name and version. */
    String driver();

    /** Whether it is a GPU. */
    boolean isGpu();

    /** How it computes with {@code double}. */
    Fp64 fp64();

    /**
     * Whether {@code float} arithmetic is Java's. It is not on a device that flushes subnormal numbers to zero, which {@link
     * Device#open()} therefore takes only if it is named.
     */
    boolean hasExactFloats();

    /** Whether kernels may use atomics on {@code long} and {@code double} elements. */
    boolean hasInt64Atomics();

    /** Whether a group that has started keeps running while others wait for it in a loop. */
    boolean guaranteesProgress();

    /** The sizes that a kernel may demand, ascending: just 1 without sub-groups, none if only the driver chooses. */
    List<Integer> subGroupSizes();

    /** The number of cores or multiprocessors. */
    int computeUnits();

    /** The most items in a group. A demanding kernel may be allowed fewer. */
    int maxGroupSize();

    /** The local memory that a group may use. */
    long localMemoryBytes();

    /** The memory for all arrays together. */
    long globalMemoryBytes();

    /** The size of the largest array. */
    long maxAllocationBytes();

    /** The versions of SPIR-V that {@link ForeignModule} can load, ascending from {@code 1.0}. There may be none. */
    List<String> spirvVersions();

    /** Whether, and what, OpenCL C can be compiled for it. On Level Zero the first call runs {@code ocloc}. */
    OpenClCSupport openClC();

    /** Whether the driver offers conversions to and from bfloat16. {@link BFloat16Array} works either way. */
    boolean hasNativeBFloat16();

    /**
     * Whether a reduction that reads global memory with a stride may give wrong results, as on Intel's LTS drivers.
     * Weft's algorithms then avoid such reads.
     */
    boolean miscompilesStridedReads();

    /** The routes that the hardware has for tiles, best first. The last is {@link TileRoute#LOOPS}. */
    List<TileRoute> tileRoutes();

    /** The policies in force. */
    Set<DevicePolicy> policies();
}
