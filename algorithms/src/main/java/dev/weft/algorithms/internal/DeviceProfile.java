package dev.weft.algorithms.internal;

import dev.weft.CommandQueue;
import dev.weft.DeviceInfo;
import dev.weft.Range;

/**
 * What the choice of kernels depends on.
 *
 * @param groups whether work goes to groups of items that read side by side, as suits a GPU. Otherwise each group is one
 *     item that runs through a chunk, as suits a core.
 * @param ballots whether groups have wide enough sub-groups, and the local memory, to rank keys by ballot
 * @param waits whether a group may wait for an earlier one
 * @param denseReads whether strided reads may be miscompiled
 */
public record DeviceProfile(boolean groups, boolean ballots, boolean waits, boolean denseReads, int computeUnits) {
    public static final int GROUP = 256;

    /** While bound, a CPU gets the kernels of a GPU. That is how they are tested where there is no GPU. */
    public static final ScopedValue<Boolean> AS_GPU = ScopedValue.newInstance();

    private static final int CHUNKS_FOR_A_MULTIPROCESSOR = 32;
    private static final int CHUNKS_FOR_A_CORE = 8;

    /** Runs of {@code size} elements, of which the last may be short, with a group for each. */
    public record Chunks(long size, long count, Range range) {}

    public static DeviceProfile of(CommandQueue queue) {
        DeviceInfo info = queue.device().info();
        // The reference device is there to check what a GPU would run.
        boolean likeGpu = info.isGpu() || info.id().equals("reference") || AS_GPU.orElse(false);
        boolean groups = likeGpu && info.maxGroupSize() >= GROUP;
        return new DeviceProfile(
                groups,
                groups && canRank(info),
                groups && info.guaranteesProgress() && info.hasInt64Atomics(),
                info.miscompilesStridedReads(),
                info.computeUnits());
    }

    /** Each sub-group has counters of its own, so narrower ones need more local memory. */
    private static boolean canRank(DeviceInfo info) {
        long kibibytes = info.localMemoryBytes() >> 10;
        return info.subGroupSizes().contains(16)
                ? kibibytes >= 56
                : info.subGroupSizes().contains(32) && kibibytes >= 48;
    }

    public int groupSize() {
        return groups ? GROUP : 1;
    }

    /** How many groups keep the device busy to the end. */
    public long busyGroups() {
        return (long) computeUnits * (groups ? CHUNKS_FOR_A_MULTIPROCESSOR : CHUNKS_FOR_A_CORE);
    }

    /** Enough chunks to keep the device busy, and at least one. A chunk's size is a multiple of {@code tile}, and fits an int. */
    public Chunks split(long length, int tile) {
        return cut(length, roundUp(Math.clamp(Math.ceilDiv(length, busyGroups()), 1, 1 << 24), tile));
    }

    public Chunks cut(long length, long size) {
        long count = Math.max(Math.ceilDiv(length, size), 1);
        return new Chunks(size, count, range(count));
    }

    public Range range(long groupCount) {
        return Range.ofGroups(groupCount).groupSize(groupSize());
    }

    public static long roundUp(long value, long multiple) {
        return Math.ceilDiv(value, multiple) * multiple;
    }
}
