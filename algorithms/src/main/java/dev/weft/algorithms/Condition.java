package dev.weft.algorithms;

/** A test of each index, for {@link Maps#count} and its kin. A {@link dev.weft.Specialize} method returns one. */
@FunctionalInterface
public interface Condition {
    /** Whether it holds at an index. */
    boolean at(long index);
}
