package dev.weft.algorithms.internal.reduce;

import dev.weft.I64;
import dev.weft.Integral;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Summand;

/** Which kernels make up each built-in reduction. */
public final class Folds {
    private static final I64 LONG = new I64(0);

    private Folds() {}

    public static <N extends Summand<N, S>, S extends Summand<S, S>> Fold<N, S> sum(NumArray<N> x) {
        return total(Folds.<N, S>adding(), x.zero().widen());
    }

    public static <N extends Summand<N, S>, S extends Summand<S, S>> Fold<N, S> dot(NumArray<N> y) {
        return total(
                Folds.<N, S>either(
                        (queue, range, pass, x, out) -> ReduceKernels.dotByGroups(queue, range, pass, x, y, out),
                        (queue, range, pass, x, out) -> ReduceKernels.dotByItems(queue, range, pass, x, y, out)),
                y.zero().widen());
    }

    public static <N extends Summand<N, S>, S extends Summand<S, S>> Fold<N, S> product(NumArray<N> x) {
        S like = x.zero().widen();
        return new Fold<>(totalOf(like), Folds.<N, S>multiplying(), Folds.<S, S>multiplying(), like);
    }

    public static <N extends Num<N>> Fold<N, I64> count() {
        return total(Folds.<N, I64>either(ReduceKernels::countByGroups, ReduceKernels::countByItems), LONG);
    }

    public static <N extends Num<N>> Fold<N, N> extreme(N like, boolean greatest) {
        Fold.Launcher<N, N> each = either(
                (queue, range, pass, x, out) -> ReduceKernels.extremeByGroups(queue, range, pass, x, out, greatest),
                (queue, range, pass, x, out) -> ReduceKernels.extremeByItems(queue, range, pass, x, out, greatest));
        return new Fold<>(Fold.Kind.ELEMENT, each, each, like);
    }

    public static <N extends Num<N>> Fold<N, I64> best(boolean greatest) {
        Fold.Launcher<N, I64> first = either(
                (queue, range, pass, x, out) ->
                        ReduceKernels.bestByGroups(queue, range, pass, x, (LongArray) out, greatest),
                (queue, range, pass, x, out) ->
                        ReduceKernels.bestByItems(queue, range, pass, x, (LongArray) out, greatest));
        Fold.Launcher<I64, I64> rest = either(
                (queue, range, pass, x, out) ->
                        ReduceKernels.bestOfPartsByGroups(queue, range, pass, (LongArray) x, (LongArray) out),
                (queue, range, pass, x, out) ->
                        ReduceKernels.bestOfPartsByItems(queue, range, pass, (LongArray) x, (LongArray) out));
        return new Fold<>(Fold.Kind.POSITION, first, rest, LONG);
    }

    private static <N extends Num<N>, S extends Summand<S, S>> Fold<N, S> total(Fold.Launcher<N, S> first, S like) {
        return new Fold<>(totalOf(like), first, Folds.<S, S>adding(), like);
    }

    private static Fold.Kind totalOf(Num<?> like) {
        return like instanceof Integral<?> ? Fold.Kind.TOTAL : Fold.Kind.ROUNDED_TOTAL;
    }

    private static <N extends Summand<N, S>, S extends Summand<S, S>> Fold.Launcher<N, S> multiplying() {
        return either(ReduceKernels::productByGroups, ReduceKernels::productByItems);
    }

    private static <N extends Summand<N, S>, S extends Summand<S, S>> Fold.Launcher<N, S> adding() {
        return either(ReduceKernels::sumByGroups, ReduceKernels::sumByItems);
    }

    private static <N extends Num<N>, R extends Num<R>> Fold.Launcher<N, R> either(
            Fold.Launcher<N, R> byGroups, Fold.Launcher<N, R> byItems) {
        return (queue, range, pass, x, out) ->
                (pass.byGroups() ? byGroups : byItems).launch(queue, range, pass, x, out);
    }
}
