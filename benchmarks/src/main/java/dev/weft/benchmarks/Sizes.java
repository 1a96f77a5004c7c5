package dev.weft.benchmarks;

import dev.weft.DeviceInfo;

/** How large the inputs are. */
public enum Sizes {
    /** Just enough to check results. */
    TINY,
    CPU,
    GPU;

    public static Sizes of(DeviceInfo device, boolean small) {
        return device.isGpu() && !small ? GPU : CPU;
    }

    public int pick(int tiny, int cpu, int gpu) {
        return switch (this) {
            case TINY -> tiny;
            case CPU -> cpu;
            case GPU -> gpu;
        };
    }
}
