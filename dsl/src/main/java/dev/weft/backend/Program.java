package dev.weft.backend;

import java.util.OptionalInt;
import java.util.OptionalLong;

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

    /** The registers of each thread, if the driver says. It is only shown to the user, and need not be quick. */
    default OptionalInt registers() {
        return OptionalInt.empty();
    }

    /** Likewise, the memory that each thread has for spilled registers and private arrays. */
    default OptionalLong privateBytes() {
        return OptionalLong.empty();
    }

    /** Called once, when the device closes. */
    default void close() {}
}
