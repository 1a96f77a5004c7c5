package dev.weft.algorithms;

import java.util.function.BinaryOperator;

/**
 * What {@link Tables#reduceByKey} computes for each run. A {@link dev.weft.Specialize} method returns one.
 *
 * @param identity what changes no value that it is combined with
 * @param operator is associative, and need not commute
 * @param element may be asked twice for an index
 * @param <T> a record, or a number such as {@link dev.weft.F32}
 */
public record Aggregation<T>(T identity, BinaryOperator<T> operator, Mapping<T> element) {}
