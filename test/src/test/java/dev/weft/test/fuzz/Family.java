package dev.weft.test.fuzz;

/** A kind of random kernel, and the launches that try it. */
enum Family {
    /** The whole language, in one launch. */
    LANGUAGE,
    /** Generic kernels and templates, with arguments of every kind. */
    LIBRARY,

    /** Index arithmetic under branches and loops, on the shortest arrays that do not fault. */
    INDICES,

    /** No loops: an item's own elements and its neighbours', under branches. */
    ELEMENTWISE,

    /** The same, in loops of many forms. */
    LOOPS,

    /** The same, in groups that share local arrays, or whose items share out a loop. */
    GROUPS;

    RandomKernel kernel(long seed) {
        return switch (this) {
            case LANGUAGE -> RandomKernel.of(seed);
            case LIBRARY -> new LibraryKernels(seed).kernel;
            case INDICES -> IndexKernels.of(seed);
            case ELEMENTWISE, LOOPS, GROUPS -> new ArrayKernels(this, seed).kernel;
        };
    }

    /** Whether each kernel is launched once only. */
    boolean hasOneLaunch() {
        return this == LANGUAGE || this == LIBRARY;
    }

    Outcome run(RandomKernel kernel, Launcher launcher) {
        try {
            return switch (this) {
                case LANGUAGE, LIBRARY -> Outcome.of(kernel, launcher);
                case INDICES -> IndexTrial.run(kernel, launcher);
                case ELEMENTWISE, LOOPS, GROUPS -> ArrayTrial.run(kernel, launcher);
            };
        } catch (RuntimeException thrown) {
            return new Outcome.Broke(thrown.toString());
        }
    }
}
