package dev.weft.algorithms;

/**
 * The value at each index, for {@link Maps#map}. A {@link dev.weft.Specialize} method returns one, which reads that
 * method's arrays.
 *
 * @param <T> a record, or a number such as {@link dev.weft.F32}
 */
@FunctionalInterface
public interface Mapping<T> {
    /** The value at an index. */
    T at(long index);
}
