package dev.weft.algorithms;

import dev.weft.CommandQueue;
import dev.weft.NumArray;
import dev.weft.NumView;
import dev.weft.Summand;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.reduce.Folds;
import dev.weft.algorithms.internal.reduce.Reducer;

/**
 * Products of the elements of arrays and views. They have the type and the pairwise order of {@link
 * Algorithms#sum}, and the product of no elements is 1. Queues, waiting and refusals are as for {@link
 * Algorithms}.
 */
public final class Products {
    private Products() {}

    /** Waits for the product of the elements, and returns it. */
    public static <N extends Summand<N, S>, S extends Summand<S, S>> S product(NumArray<N> x) {
        return product(x.device().defaultQueue(), x);
    }

    /** Waits for the product of the elements, and returns it. Runs on the given queue. */
    public static <N extends Summand<N, S>, S extends Summand<S, S>> S product(CommandQueue queue, NumArray<N> x) {
        return Reducer.value(new Arguments("product", queue), Folds.product(x), x);
    }

    /** Stores the product of the elements in {@code out}, of length 1. */
    public static <N extends Summand<N, S>, S extends Summand<S, S>> void productInto(NumArray<N> x, NumArray<S> out) {
        productInto(x.device().defaultQueue(), x, out);
    }

    /** Stores the product of the elements in {@code out}, of length 1. Runs on the given queue. */
    public static <N extends Summand<N, S>, S extends Summand<S, S>> void productInto(
            CommandQueue queue, NumArray<N> x, NumArray<S> out) {
        Reducer.into(new Arguments("productInto", queue), Folds.product(x), x, out);
    }

    /** Multiplies along some axes, and returns a dense array of the others, in their order. */
    public static <N extends Summand<N, S>, S extends Summand<S, S>> NumArray<S> productAxes(
            NumView<N> x, int axis, int... more) {
        return productAxes(x.array().device().defaultQueue(), x, axis, more);
    }

    /** Multiplies along some axes, and returns a dense array of the others, in their order. Runs on the given queue. */
    public static <N extends Summand<N, S>, S extends Summand<S, S>> NumArray<S> productAxes(
            CommandQueue queue, NumView<N> x, int axis, int... more) {
        NumArray<S> out = Reducer.overAxes(
                new Arguments("productAxes", queue), Folds.product(x.array()), x.array(), x.untyped(), axis, more);
        if (x.size() == 0) {
            out.fill(out.zero().valueOf(1));
        }
        return out;
    }
}
