package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import dev.weft.Integral;
import dev.weft.Num;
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
    public static <N extends Num<N>> Monoid<N> sum(N like) {
        N zero = like.valueOf(0);
        return new Monoid<>(zero, Num::plus, !(like instanceof Integral<?>), zero::repeat);
    }

    public static <N extends Num<N>> Monoid<N> product(N like) {
        return new Monoid<>(like.valueOf(1), Num::times, !(like instanceof Integral<?>), like.valueOf(0)::repeat);
    }

    public static <N extends Num<N>> Monoid<N> extreme(N like, boolean greatest) {
        N worst = greatest ? like.least() : like.greatest();
        return new Monoid<>(worst, (a, b) -> greatest ? a.max(b) : a.min(b), false, like.valueOf(0)::repeat);
    }

    public T total(Quad<T> values) {
        return op.apply(op.apply(values.x(), values.y()), op.apply(values.z(), values.w()));
    }

    public Quad<T> eachOf(Quad<T> left, Quad<T> right) {
        return Quad.of(i -> op.apply(left.get(i), right.get(i)));
    }
}
