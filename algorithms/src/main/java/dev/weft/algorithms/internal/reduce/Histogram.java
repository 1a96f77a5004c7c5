package dev.weft.algorithms.internal.reduce;

import dev.weft.F32;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Integral;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Summand;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.element.Cells;

/** Histograms: what the bounds must be, and the kernel. */
public final class Histogram {
    private Histogram() {}

    public static <N extends Summand<N, S>, S extends Summand<S, S>> void run(
            Arguments call, NumArray<N> x, S low, S high, LongArray counts) {
        int bins = Binning.check(call, x, counts);
        checkBounds(call, low, high, bins);
        Binning.run(
                call.queue(),
                x.length(),
                counts,
                (queue, range, binning, rows) -> HistogramKernels.count(queue, range, binning, x, low, high, rows));
    }

    private static <S extends Num<S>> void checkBounds(Arguments call, S low, S high, int bins) {
        S width = high.minus(low);
        if (low instanceof Integral<?>) {
            if (low.atLeast(high) || width.longValue() < 0 || width.longValue() > Long.MAX_VALUE / bins) {
                throw call.refusal("low is " + low.longValue() + " and high is " + high.longValue()
                        + ", but high - low must be from 1 to " + Long.MAX_VALUE / bins + " for " + bins + " bins.");
            }
        } else if (!(low.lessThan(high)
                && Double.isFinite(width.times(width.valueOf(bins)).doubleValue()))) {
            throw call.refusal("low is " + text(low) + " and high is " + text(high)
                    + ", but high - low must be positive, and finite" + " even when multiplied by the " + bins
                    + " bins.");
        }
    }

    private static String text(Num<?> real) {
        return real instanceof F32 ? Float.toString(real.floatValue()) : Double.toString(real.doubleValue());
    }

    @Kernel(checked = false)
    static <N extends Summand<N, S>, S extends Summand<S, S>> void count(
            GroupItem it, Binning binning, NumArray<N> x, S low, S high, IntArray rows) {
        binning.count(it, new Cells<>(x), value -> bin(value.widen(), low, high, binning.bins()), rows);
    }

    private static <S extends Num<S>> int bin(S value, S low, S high, int bins) {
        if (!(value.atLeast(low) && value.lessThan(high))) {
            return BinCounter.NO_BIN;
        }
        S count = value.valueOf(bins);
        S width = high.minus(low);
        if (value instanceof Integral<?>) {
            return (width.equalTo(count)
                            ? value.minus(low)
                            : value.minus(low).times(count).div(width))
                    .intValue();
        }
        // Rounding can carry a value just under high past the last bin.
        return Math.min(value.minus(low).times(count).div(width).intValue(), bins - 1);
    }
}
