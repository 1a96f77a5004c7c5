package dev.weft.backend;

import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.Fp64;
import dev.weft.TileRoute;
import dev.weft.internal.driver.DeviceFacts;
import java.util.List;
import java.util.Set;

/**
 * Describes a device, for {@link Backend#devices}. {@link DeviceInfo} explains each fact. What is not stated is the
 * least that a device can offer: it is a CPU with one compute unit, no FP64, and no choice of sub-group size.
 */
public final class DeviceBuilder {
    private final String id;
    private final String name;
    private final String driver;
    private DeviceFacts.Kind kind = DeviceFacts.Kind.CPU;
    private Fp64 fp64 = Fp64.NONE;
    private boolean hasExactFloats;
    private boolean hasInt64Atomics;
    private boolean guaranteesProgress;
    private boolean hasNativeBFloat16;
    private List<Integer> subGroupSizes = List.of();
    private int computeUnits = 1;
    private int maxGroupSize;
    private List<Integer> maxGroupShape = List.of();
    private long localMemoryBytes;
    private long globalMemoryBytes;
    private long maxAllocationBytes;

    /** The id is the back end's {@linkplain Backend#name() name}, alone or with a colon and a number. */
    public DeviceBuilder(String id, String name, String driver) {
        this.id = id;
        this.name = name;
        this.driver = driver;
    }

    /** {@code Device.open()} prefers a discrete GPU to an integrated one, and either to a CPU. */
    public DeviceBuilder gpu(boolean isDiscrete) {
        kind = isDiscrete ? DeviceFacts.Kind.DISCRETE_GPU : DeviceFacts.Kind.INTEGRATED_GPU;
        return this;
    }

    public DeviceBuilder fp64(Fp64 fp64) {
        this.fp64 = fp64;
        return this;
    }

    public DeviceBuilder hasExactFloats(boolean hasExactFloats) {
        this.hasExactFloats = hasExactFloats;
        return this;
    }

    public DeviceBuilder hasInt64Atomics(boolean hasInt64Atomics) {
        this.hasInt64Atomics = hasInt64Atomics;
        return this;
    }

    public DeviceBuilder guaranteesProgress(boolean guaranteesProgress) {
        this.guaranteesProgress = guaranteesProgress;
        return this;
    }

    public DeviceBuilder hasNativeBFloat16(boolean hasNativeBFloat16) {
        this.hasNativeBFloat16 = hasNativeBFloat16;
        return this;
    }

    public DeviceBuilder subGroupSizes(List<Integer> subGroupSizes) {
        this.subGroupSizes = List.copyOf(subGroupSizes);
        return this;
    }

    public DeviceBuilder computeUnits(int computeUnits) {
        this.computeUnits = computeUnits;
        return this;
    }

    /** The most items in a group, and along each of its axes. Required. */
    public DeviceBuilder groupLimits(int items, int x, int y, int z) {
        maxGroupSize = items;
        maxGroupShape = List.of(x, y, z);
        return this;
    }

    /** The bytes in all, in one allocation, and in a group's local memory. Required. */
    public DeviceBuilder memoryLimits(long global, long allocation, long local) {
        globalMemoryBytes = global;
        maxAllocationBytes = allocation;
        localMemoryBytes = local;
        return this;
    }

    public DeviceInfo build() {
        if (maxGroupSize < 1 || maxAllocationBytes < 1) {
            throw new IllegalStateException("Device " + id + " needs positive groupLimits and memoryLimits.");
        }
        return new DeviceFacts(
                id,
                name,
                driver,
                kind,
                fp64,
                hasExactFloats,
                hasInt64Atomics,
                guaranteesProgress,
                subGroupSizes,
                computeUnits,
                maxGroupSize,
                maxGroupShape,
                localMemoryBytes,
                globalMemoryBytes,
                maxAllocationBytes,
                hasNativeBFloat16,
                DeviceFacts.Languages.NONE,
                List.of(TileRoute.LOOPS),
                DeviceOptions.defaults().tileRoute(),
                Set.of());
    }
}
