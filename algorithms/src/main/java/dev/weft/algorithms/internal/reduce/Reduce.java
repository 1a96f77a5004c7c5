package dev.weft.algorithms.internal.reduce;

import dev.weft.ByteArray;
import dev.weft.GroupItem;
import dev.weft.I64;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Promoted;
import dev.weft.Summand;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.element.Monoid;
import dev.weft.algorithms.internal.element.Numbers;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.element.Source;

/** The kernels of the built-in reductions. Each comes as two, since drivers take far longer over one with both ways. */
final class Reduce {
    private Reduce() {}

    @Kernel(checked = false)
    static void atLeast(WorkItem it, NumArray<I64> counts, long least, ByteArray out) {
        out.set(it.index(), (byte) (counts.load(it.index()).value() >= least ? 1 : 0));
    }

    @Kernel(checked = false)
    static <N extends Summand<N, S>, S extends Summand<S, S>> void sumByGroups(
            GroupItem it, ReductionPass pass, NumArray<N> x, NumArray<S> out) {
        pass.reduceByGroups(it, sum(x), out::store);
    }

    @Kernel(checked = false)
    static <N extends Summand<N, S>, S extends Summand<S, S>> void sumByItems(
            WorkItem it, ReductionPass pass, NumArray<N> x, NumArray<S> out) {
        pass.reduceByItems(it, sum(x), out::store);
    }

    private static <N extends Summand<N, S>, S extends Summand<S, S>> Terms<N, S> sum(NumArray<N> x) {
        return new Terms<>(
                new Cells<>(x), (value, _) -> value.widen(), Monoid.sum(x.zero().widen()));
    }

    @Kernel(checked = false)
    static <N extends Summand<N, S>, S extends Summand<S, S>> void dotByGroups(
            GroupItem it, ReductionPass pass, NumArray<N> x, NumArray<N> y, NumArray<S> out) {
        pass.reduceByGroups(it, dot(x, y), out::store);
    }

    @Kernel(checked = false)
    static <N extends Summand<N, S>, S extends Summand<S, S>> void dotByItems(
            WorkItem it, ReductionPass pass, NumArray<N> x, NumArray<N> y, NumArray<S> out) {
        pass.reduceByItems(it, dot(x, y), out::store);
    }

    private static <N extends Summand<N, S>, S extends Summand<S, S>> Terms<S, S> dot(NumArray<N> x, NumArray<N> y) {
        Source<S> products = new Source.Zip<N, S>(
                new Cells<>(x), new Cells<>(y), (a, b) -> a.widen().times(b.widen()));
        return new Terms<>(
                products, (product, _) -> product, Monoid.sum(x.zero().widen()));
    }

    @Kernel(checked = false)
    static <N extends Summand<N, S>, S extends Summand<S, S>> void productByGroups(
            GroupItem it, ReductionPass pass, NumArray<N> x, NumArray<S> out) {
        pass.reduceByGroups(it, product(x), out::store);
    }

    @Kernel(checked = false)
    static <N extends Summand<N, S>, S extends Summand<S, S>> void productByItems(
            WorkItem it, ReductionPass pass, NumArray<N> x, NumArray<S> out) {
        pass.reduceByItems(it, product(x), out::store);
    }

    private static <N extends Summand<N, S>, S extends Summand<S, S>> Terms<N, S> product(NumArray<N> x) {
        return new Terms<>(
                new Cells<>(x),
                (value, _) -> value.widen(),
                Monoid.product(x.zero().widen()));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void countByGroups(GroupItem it, ReductionPass pass, NumArray<N> x, NumArray<I64> out) {
        pass.reduceByGroups(it, count(x), out::store);
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void countByItems(WorkItem it, ReductionPass pass, NumArray<N> x, NumArray<I64> out) {
        pass.reduceByItems(it, count(x), out::store);
    }

    private static <N extends Num<N>> Terms<N, I64> count(NumArray<N> x) {
        return new Terms<>(
                new Cells<>(x), (value, _) -> new I64(!value.equalTo(x.zero()) ? 1L : 0L), Monoid.sum(new I64(0)));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void extremeByGroups(
            GroupItem it, ReductionPass pass, NumArray<N> x, NumArray<N> out, boolean greatest) {
        pass.reduceByGroups(
                it,
                extreme(x, Numbers.promoted(x.zero()), greatest),
                (i, value) -> out.store(i, Numbers.convert(value, out.zero())));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void extremeByItems(
            WorkItem it, ReductionPass pass, NumArray<N> x, NumArray<N> out, boolean greatest) {
        pass.reduceByItems(
                it,
                extreme(x, Numbers.promoted(x.zero()), greatest),
                (i, value) -> out.store(i, Numbers.convert(value, out.zero())));
    }

    /** Narrow numbers are compared as Java would, and narrowed just once. */
    private static <N extends Num<N>, P extends Promoted<P>> Terms<N, P> extreme(
            NumArray<N> x, Promoted<P> promoted, boolean greatest) {
        P like = promoted.valueOf(0);
        return new Terms<>(new Cells<>(x), (value, _) -> Numbers.convert(value, like), Monoid.extreme(like, greatest));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void bestByGroups(
            GroupItem it, ReductionPass pass, NumArray<N> x, LongArray out, boolean greatest) {
        pass.reduceByGroups(it, best(x, greatest), (i, best) -> best.store(pass, out, i));
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void bestByItems(
            WorkItem it, ReductionPass pass, NumArray<N> x, LongArray out, boolean greatest) {
        pass.reduceByItems(it, best(x, greatest), (i, best) -> best.store(pass, out, i));
    }

    private static <N extends Num<N>> Terms<N, Candidate> best(NumArray<N> x, boolean greatest) {
        return new Terms<>(
                new Cells<>(x),
                (value, position) -> Candidate.of(Order.key(value), value.isNaN(), greatest, position),
                Candidate.best());
    }

    @Kernel(checked = false)
    static void bestOfPartsByGroups(GroupItem it, ReductionPass pass, LongArray partials, LongArray out) {
        pass.reduceByGroups(it, bestOfParts(partials), (i, best) -> best.store(pass, out, i));
    }

    @Kernel(checked = false)
    static void bestOfPartsByItems(WorkItem it, ReductionPass pass, LongArray partials, LongArray out) {
        pass.reduceByItems(it, bestOfParts(partials), (i, best) -> best.store(pass, out, i));
    }

    private static Terms<Candidate, Candidate> bestOfParts(LongArray partials) {
        return new Terms<>(index -> Candidate.load(partials, index), (best, _) -> best, Candidate.best());
    }
}
