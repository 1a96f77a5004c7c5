package dev.weft.backend;

/** A kernel built for one device. Its queries are on the launch path, so they should answer from memory. */
public interface Program {
    /** The most items in a group of this kernel, which may be fewer than the device allows. */
    int maxGroupSize();

    /** The most groups that a launch may have along an axis. */
    default long maxGroupCount(int axis) {
        return Long.MAX_VALUE;
    }

    /** The sub-group size really in force in groups of so many items. */
    int subGroupSize(int groupSize);

    /**
     * The local memory that the driver says the kernel needs before arrays sized at launch are added, or 0 if it does
     * not say. The run time counts the kernel's own arrays in any case.
     */
    default long staticLocalBytes() {
        return 0;
    }

    /** Called once, when the device closes. */
    default void close() {}
}
