package dev.weft.backend;

import dev.weft.DeviceInfo;
import dev.weft.Fp64;
import java.util.List;

/**
 * What the run time must know of a device. See {@link DeviceInfo} for the components.
 *
 * @param maxGroupShape the most items that a group may have along x, y and z
 */
public record DeviceFacts(
        String id,
        String name,
        String driver,
        Kind kind,
        Fp64 fp64,
        boolean hasExactFloats,
        boolean hasInt64Atomics,
        boolean guaranteesProgress,
        List<Integer> subGroupSizes,
        int computeUnits,
        int maxGroupSize,
        List<Integer> maxGroupShape,
        long localMemoryBytes,
        long globalMemoryBytes,
        long maxAllocationBytes)
        implements DeviceInfo {

    /** From the least to the most preferred by {@code Device.open()}. */
    public enum Kind {
        CPU,
        INTEGRATED_GPU,
        DISCRETE_GPU
    }

    public DeviceFacts {
        subGroupSizes = subGroupSizes.stream().sorted().toList();
        maxGroupShape = List.copyOf(maxGroupShape);
    }

    @Override
    public boolean isGpu() {
        return kind != Kind.CPU;
    }

    @Override
    public String toString() {
        return id + " (" + name + ")";
    }
}
