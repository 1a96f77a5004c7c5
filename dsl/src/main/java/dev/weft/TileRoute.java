package dev.weft;

/** A way to run a kernel's {@linkplain DeviceTile tiles}. A launch takes the first that its device, its kernel and the options all allow. */
public enum TileRoute {
    /** The tensor cores of NVIDIA's Hopper, fed by its copy engine. */
    WGMMA,
    /** The tensor cores of any NVIDIA GPU from compute capability 8.0. */
    MMA_SYNC,
    /** The matrix units of Intel's GPUs. */
    DPAS,
    /** Ordinary arithmetic, with Java's results. Every device has it. */
    LOOPS
}
