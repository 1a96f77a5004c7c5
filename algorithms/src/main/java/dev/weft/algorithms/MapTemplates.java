package dev.weft.algorithms;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Pairwise;
import dev.weft.algorithms.internal.reduce.PairwisePass;
import dev.weft.algorithms.internal.scan.PrefixPass;

/**
 * The kernels behind {@link Maps}. A factory has all that take its type compiled, which is why each algorithm has a type of
 * its own. They are checked, since they run the caller's code.
 */
final class MapTemplates {
    private MapTemplates() {}

    @Kernel
    static <N extends Num<N>> void mapNumbers(WorkItem it, Mapping<N> f, NumArray<N> out) {
        out.store(it.index(), f.at(it.index()));
    }

    @Kernel
    static <R extends Record> void mapRecords(WorkItem it, Mapping<R> f, StructArray<R> out) {
        out.set(it.index(), f.at(it.index()));
    }

    @Kernel
    static <N extends Num<N>> void reduceNumbers(
            GroupItem it, Reduction<N> f, PairwisePass pass, NumArray<N> partials, NumArray<N> out) {
        pass.reduce(it, new Pairwise<>(f.identity(), f.operator()), f.element()::at, partials::load, out::store);
    }

    @Kernel
    static <R extends Record> void reduceRecords(
            GroupItem it, Reduction<R> f, PairwisePass pass, StructArray<R> partials, StructArray<R> out) {
        pass.reduce(it, new Pairwise<>(f.identity(), f.operator()), f.element()::at, partials::get, out::set);
    }

    @Kernel
    static void count(GroupItem it, Condition f, PairwisePass pass, LongArray partials, LongArray out) {
        pass.reduce(it, new Pairwise<>(0L, Long::sum), i -> f.at(i) ? 1L : 0L, partials::get, out::set);
    }

    @Kernel(groupSize = PrefixPass.GROUP)
    static <N extends Num<N>> void scanNumbers(
            GroupItem it, Accumulation<N> f, PrefixPass pass, boolean inclusive, NumArray<N> totals, NumArray<N> out) {
        pass.scan(
                it,
                new Pairwise<>(f.identity(), f.operator()),
                f.element()::at,
                totals::load,
                totals::store,
                (i, before, after) -> out.store(i, inclusive ? after : before));
    }

    @Kernel(groupSize = PrefixPass.GROUP)
    static <R extends Record> void scanRecords(
            GroupItem it,
            Accumulation<R> f,
            PrefixPass pass,
            boolean inclusive,
            StructArray<R> totals,
            StructArray<R> out) {
        pass.scan(
                it,
                new Pairwise<>(f.identity(), f.operator()),
                f.element()::at,
                totals::get,
                totals::set,
                (i, before, after) -> out.set(i, inclusive ? after : before));
    }
}
