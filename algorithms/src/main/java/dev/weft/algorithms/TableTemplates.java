package dev.weft.algorithms;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.StructArray;
import dev.weft.algorithms.internal.scan.PrefixPass;
import dev.weft.algorithms.internal.scan.Selector;
import dev.weft.algorithms.internal.table.SegmentPass;

/** The kernels behind those methods of {@link Tables} that take the caller's functions. */
final class TableTemplates {
    private TableTemplates() {}

    @Kernel
    static <N extends Num<N>> void compactNumbers(GroupItem it, Selection<N> f, Selector selector, NumArray<N> out) {
        selector.select(
                it, f.condition()::at, (from, to) -> out.store(to, f.element().at(from)));
    }

    @Kernel
    static <R extends Record> void compactRecords(GroupItem it, Selection<R> f, Selector selector, StructArray<R> out) {
        selector.select(
                it, f.condition()::at, (from, to) -> out.set(to, f.element().at(from)));
    }

    @Kernel(groupSize = PrefixPass.GROUP)
    static <N extends Num<N>> void reduceNumbers(
            GroupItem it, Aggregation<N> f, SegmentPass pass, NumArray<N> totals, NumArray<N> out) {
        pass.reduce(it, f.identity(), f.operator(), f.element()::at, totals::load, totals::store, out::store);
    }

    @Kernel(groupSize = PrefixPass.GROUP)
    static <R extends Record> void reduceRecords(
            GroupItem it, Aggregation<R> f, SegmentPass pass, StructArray<R> totals, StructArray<R> out) {
        pass.reduce(it, f.identity(), f.operator(), f.element()::at, totals::get, totals::set, out::set);
    }
}
