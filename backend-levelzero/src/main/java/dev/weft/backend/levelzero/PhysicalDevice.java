package dev.weft.backend.levelzero;

import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.internal.driver.DeviceFacts;
import java.util.List;
import java.util.Set;

/**
 * A device as its driver lists it.
 *
 * @param build the last part of the driver's version
 * @param identity what a cached binary must have been built for
 * @param computeGroup the ordinal of the engines that run kernels
 * @param engines how many of them there are
 * @param ordinaryAllocationBytes the most that may be allocated without asking to relax the limit
 */
record PhysicalDevice(
        Loader loader,
        long driver,
        long handle,
        DeviceFacts facts,
        int build,
        String identity,
        Set<SpirvFeature> spirvFeatures,
        OpenClCCompiler compiler,
        int computeGroup,
        int engines,
        List<Long> maxGroupCounts,
        long ordinaryAllocationBytes,
        boolean hasBlockingFree,
        long ticksPerSecond,
        int timestampBits) {}
