package dev.weft.test.fuzz;

import dev.weft.Device;

/** A kind of random kernel, and the launches that try it. */
enum Family {
    /** The whole language, in one launch. */
    LANGUAGE,

    /** Index arithmetic under branches and loops, on the shortest arrays that do not fault. */
    INDICES,

    /** Each item on its own elements, of slices that are misaligned or overlap. */
    ELEMENTWISE,

    /** Short kernels that read beyond their own elements, under branches. */
    NEIGHBOURS,
    /** Loops that divide or count, on operands and indices of which some are extreme. */
    BATCHES;

    RandomKernel kernel(long seed) {
        return switch (this) {
            case LANGUAGE -> RandomKernel.of(seed);
            case INDICES -> IndexKernels.of(seed);
            case ELEMENTWISE -> ElementwiseKernels.of(seed);
            case NEIGHBOURS -> NeighbourKernels.of(seed);
            case BATCHES -> BatchKernels.of(seed);
        };
    }

    Outcome run(RandomKernel kernel, Class<?> launchers, Device device) {
        Launcher launcher = new Launcher(launchers, device);
        try {
            return switch (this) {
                case LANGUAGE -> Outcome.of(kernel, launcher);
                case INDICES -> IndexTrial.run(kernel, launcher);
                case ELEMENTWISE -> ElementwiseTrial.run(kernel, launcher);
                case NEIGHBOURS -> NeighbourTrial.run(kernel, launcher);
                case BATCHES -> BatchTrial.run(kernel, launcher);
            };
        } catch (RuntimeException thrown) {
            return new Outcome.Broke(thrown.toString());
        }
    }
}
