package dev.weft.benchmarks;

import dev.weft.Device;

/** The benchmarks, as the command line names them. */
enum Benchmark {
    TRIAD,
    TRIAD4,
    TRANSPOSE,
    SUM,
    MATMUL;

    Workload prepare(Device device, RawOpenCl openCl, Sizes sizes) {
        return switch (this) {
            case TRIAD -> Triad.scalar(device, openCl, sizes);
            case TRIAD4 -> Triad.vector(device, openCl, sizes);
            case TRANSPOSE -> Transpose.prepare(device, openCl, sizes);
            case SUM -> GroupSum.prepare(device, openCl, sizes);
            case MATMUL -> Matmul.prepare(device, openCl, sizes);
        };
    }
}
