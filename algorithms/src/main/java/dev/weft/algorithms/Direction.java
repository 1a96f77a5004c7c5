package dev.weft.algorithms;

/** Which way a sort runs. Either way, equal keys keep their order. */
public enum Direction {
    /** As {@code Arrays.sort}: -0 before 0, and NaNs last. */
    ASCENDING,
    /** The opposite, with NaNs first. */
    DESCENDING;

    boolean descends() {
        return this == DESCENDING;
    }
}
