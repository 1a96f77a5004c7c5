package dev.weft.algorithms.internal.matmul;

import dev.weft.BFloat16Array;
import dev.weft.DeviceCode;
import dev.weft.F16;
import dev.weft.Float8;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.Summand;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.element.Quad;
import dev.weft.algorithms.internal.move.Axis;
import dev.weft.algorithms.internal.move.Layout;
import java.util.function.IntFunction;

/**
 * The launch of a product of a matrix and a vector. A group has one part of some rows. A part's columns are dealt out in
 * runs to {@link #LANES} sums, which are then added pairwise. None of that depends on the device or the layout.
 *
 * @param height how many rows a group has, a power of two
 * @param down whether neighbouring items take neighbouring rows, not neighbouring runs
 * @param wide whether whole runs can be read 16 bytes at a time
 */
@DeviceCode
record RowPass(long start, Axis rows, Axis columns, long parts, int height, boolean down, boolean wide) {
    private static final int RUN = 8;
    private static final int LANES = 32;
    private static final int PART = 8192;

    /** Odd, so that the rows' sums lie in different banks of local memory. */
    static final int PITCH = LANES + 1;

    /** The offsets are those of the matrix's array and the vector in their allocations. */
    static RowPass of(Layout matrix, long matrixOffset, long vectorOffset) {
        Axis rows = matrix.axes().getFirst();
        Axis columns = matrix.axes().getLast();
        boolean down = rows.extent() > 1 && Math.abs(rows.stride()) < Math.abs(columns.stride());
        boolean wide = columns.stride() == 1
                && rows.stride() % RUN == 0
                && (matrixOffset + matrix.start()) % RUN == 0
                && vectorOffset % 4 == 0;
        long parts = Math.max(Math.ceilDiv(columns.extent(), PART), 1);
        return new RowPass(
                matrix.start(), rows, columns, parts, down ? LANES : DeviceProfile.GROUP / LANES, down, wide);
    }

    long groups() {
        return Math.ceilDiv(rows.extent(), height) * parts;
    }

    /** Puts the sums of a row's parts side by side. */
    @SuppressWarnings("NarrowCalculation") // Offsets in local memory are small.
    <N extends Summand<N, S>, S extends Real<S>> void multiply(
            GroupItem it, NumArray<N> a, NumArray<S> x, NumArray<S> lanes, NumArray<S> sums) {
        long part = it.groupIndex() % parts;
        long top = it.groupIndex() / parts * height;
        for (int task = it.localIndex(); task < height * LANES; task += it.groupSize()) {
            int row = down ? task % LANES : task / LANES;
            int lane = down ? task / LANES : task % LANES;
            if (top + row < rows.extent()) {
                lanes.store(row * PITCH + lane, laneSum(a, start + (top + row) * rows.stride(), x, part * PART, lane));
            }
        }
        it.barrier();
        for (int row = it.localIndex(); row < height && top + row < rows.extent(); row += it.groupSize()) {
            sums.store((top + row) * parts + part, pairwise(lanes, row * PITCH, LANES));
        }
    }

    private <N extends Summand<N, S>, S extends Real<S>> S laneSum(
            NumArray<N> a, long row, NumArray<S> x, long first, int lane) {
        int count = (int) Math.min(columns.extent() - first, PART);
        S sum = x.zero();
        int run = lane * RUN;
        for (; wide && run + RUN <= count; run += LANES * RUN) {
            sum = plusRun(sum, wideRun(a, row + first + run), wideRun(x, first + run));
        }
        for (; run + RUN <= count; run += LANES * RUN) {
            long column = first + run;
            sum = plusRun(
                    sum, i -> a.load(row + (column + i) * columns.stride()).widen(), i -> x.load(column + i));
        }
        for (; run < count; run++) {
            sum = a.load(row + (first + run) * columns.stride()).widen().fma(x.load(first + run), sum);
        }
        return sum;
    }

    private static <S extends Real<S>> S plusRun(S before, IntFunction<S> a, IntFunction<S> x) {
        S sum = before;
        for (@Unroll int i = 0; i < RUN; i++) {
            sum = a.apply(i).fma(x.apply(i), sum);
        }
        return sum;
    }

    private static <N extends Summand<N, S>, S extends Real<S>> IntFunction<S> wideRun(NumArray<N> array, long at) {
        NumArray<?> any = array;
        if (array.zero().bytes() == Short.BYTES) {
            Float8 all =
                    array.zero() instanceof F16 ? ((HalfArray) any).getFloat8(at) : ((BFloat16Array) any).getFloat8(at);
            return i -> array.zero().widen().valueOf(all.get(i));
        }
        Quad<N> low = new Cells<>(array).getQuad(at);
        Quad<N> high = new Cells<>(array).getQuad(at + 4);
        return i -> (i < 4 ? low.get(i) : high.get(i - 4)).widen();
    }

    private static <S extends Real<S>> S pairwise(NumArray<S> values, int from, int count) {
        return count == 1
                ? values.load(from)
                : pairwise(values, from, count / 2).plus(pairwise(values, from + count / 2, count / 2));
    }
}
