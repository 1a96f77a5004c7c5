package dev.weft.algorithms.internal.fft;

import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.algorithms.internal.move.Axis;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch of signals of one dimension, as the host sees a {@link Port}. */
record Signals<R extends Real<R>>(
        NumArray<R> array,
        Layout starts,
        long stride,
        long toImaginary,
        long points,
        Form form,
        boolean conjugates,
        @Nullable NumArray<R> factors) {

    /** Whole complex signals in a new temporary, which is best read in the same order as these. */
    Signals<R> temporary(Scratch scratch, long length) {
        long count = starts.size();
        boolean across = liesAcross();
        Layout line = new Layout(0, List.of(new Axis(count, across ? 2 : 2 * length)));
        return new Signals<>(
                scratch.like(array, 2 * count * length),
                line,
                across ? 2 * count : 2,
                1,
                length,
                Form.COMPLEX,
                false,
                null);
    }

    /** Whether neighbouring signals are closer than neighbouring points. */
    boolean liesAcross() {
        return starts.leastStride() < Math.abs(stride);
    }

    Signals<R> adjusted(boolean conjugate, @Nullable NumArray<R> by) {
        return new Signals<>(array, starts, stride, toImaginary, points, form, conjugate, by);
    }

    Port<R> forKernel(NumArray<R> none) {
        return new Port<>(
                array,
                starts.forKernel(),
                stride,
                toImaginary,
                points,
                form,
                conjugates,
                factors == null ? none : factors,
                isPaired());
    }

    private boolean isPaired() {
        long strides = starts.axes().stream().mapToLong(Axis::stride).reduce(stride, (a, b) -> a | b);
        return form == Form.COMPLEX
                && factors == null
                && toImaginary == 1
                && array.length() / 2 <= Integer.MAX_VALUE
                && (array.offset() | array.length() | starts.start() | strides) % 2 == 0;
    }
}
