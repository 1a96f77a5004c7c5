package dev.weft.algorithms;

import dev.weft.CommandQueue;
import dev.weft.NumArray;
import dev.weft.NumView2;
import dev.weft.Real;
import dev.weft.Summand;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.matmul.Matvec;

/**
 * Products with matrices in any floating-point storage type. Queues, waiting and refusals are as for {@link
 * Algorithms}, which has {@code matmul}.
 */
public final class Matrices {
    private Matrices() {}

    /**
     * Sets {@code y} to the product of {@code a} and {@code x}, neither of which it may overlap. The vectors and the
     * sums are doubles if the matrix is, and otherwise floats.
     */
    public static <N extends Summand<N, S>, S extends Real<S>> void matvec(
            NumView2<N> a, NumArray<S> x, NumArray<S> y) {
        matvec(x.device().defaultQueue(), a, x, y);
    }

    /**
     * Sets {@code y} to the product of {@code a} and {@code x}, neither of which it may overlap. The vectors and the
     * sums are doubles if the matrix is, and otherwise floats. Runs on the given queue.
     */
    public static <N extends Summand<N, S>, S extends Real<S>> void matvec(
            CommandQueue queue, NumView2<N> a, NumArray<S> x, NumArray<S> y) {
        Matvec.run(new Arguments("matvec", queue), a, x, y);
    }
}
