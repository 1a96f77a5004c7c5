package dev.weft.algorithms;

import java.util.function.BinaryOperator;

/**
 * What {@link Maps#inclusiveScan} and {@link Maps#exclusiveScan} compute. A {@link dev.weft.Specialize} method returns one.
 *
 * @param identity what changes no value that it is combined with
 * @param operator is associative, and need not commute
 * @param element may be asked twice for an index
 * @param <T> a record, or a number such as {@link dev.weft.F32}
 */
public record Accumulation<T>(T identity, BinaryOperator<T> operator, Mapping<T> element) {}
