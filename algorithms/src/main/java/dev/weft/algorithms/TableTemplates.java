package dev.weft.algorithms;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.StructArray;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Buffer;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.scan.Selector;
import dev.weft.algorithms.internal.table.SegmentPass;

/** The kernels behind those methods of {@link Tables} that take the caller's functions. */
final class TableTemplates {
    private TableTemplates() {}

    @Kernel
    static <N extends Num<N>> void compactNumbers(GroupItem it, Selection<N> f, Selector selector, NumArray<N> out) {
        selector.select(it, f.condition()::at, f.element()::at, out::store);
    }

    @Kernel
    static <R extends Record> void compactRecords(GroupItem it, Selection<R> f, Selector selector, StructArray<R> out) {
        selector.select(it, f.condition()::at, f.element()::at, out::set);
    }

    @Kernel(groupSize = DeviceProfile.GROUP)
    static <N extends Num<N>> void reduceNumbers(
            GroupItem it, Aggregation<N> f, SegmentPass pass, NumArray<N> totals, NumArray<N> out) {
        pass.reduce(it, f.identity(), f.operator(), f.element()::at, new Cells<>(totals), new Cells<>(out));
    }

    @Kernel(groupSize = DeviceProfile.GROUP)
    static <R extends Record> void reduceRecords(
            GroupItem it, Aggregation<R> f, SegmentPass pass, StructArray<R> totals, StructArray<R> out) {
        pass.reduce(it, f.identity(), f.operator(), f.element()::at, new Rows<>(totals), new Rows<>(out));
    }

    private record Rows<R extends Record>(StructArray<R> array) implements Buffer<R> {
        @Override
        public R get(long index) {
            return array.get(index);
        }

        @Override
        public void set(long index, R value) {
            array.set(index, value);
        }
    }
}
