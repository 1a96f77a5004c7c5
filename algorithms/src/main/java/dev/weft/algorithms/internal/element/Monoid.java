package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/**
 * A built-in operator, which commutes, and its identity.
 *
 * @param rounds whether the grouping shows in the result
 * @param arrays makes private arrays, which generic code cannot do for itself
 */
@DeviceCode
public record Monoid<T>(T identity, BinaryOperator<T> op, boolean rounds, IntFunction<T[]> arrays) {
    public T total(Quad<T> values) {
        return op.apply(op.apply(values.x(), values.y()), op.apply(values.z(), values.w()));
    }

    public Quad<T> eachOf(Quad<T> left, Quad<T> right) {
        return Quad.of(i -> op.apply(left.get(i), right.get(i)));
    }
}
