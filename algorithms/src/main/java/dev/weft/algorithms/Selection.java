package dev.weft.algorithms;

/**
 * What {@link Tables#compact} keeps. A {@link dev.weft.Specialize} method returns one.
 *
 * @param condition may be asked twice for an index, and must give the same answer
 * @param element is asked where the condition holds
 * @param <T> a record, or a number such as {@link dev.weft.F32}
 */
public record Selection<T>(Condition condition, Mapping<T> element) {}
