package dev.weft.benchmarks;

import static dev.weft.benchmarks.Histogram.BINS;
import static dev.weft.benchmarks.Streaming.FACTOR;
import static java.lang.Float.float16ToFloat;
import static java.lang.Float.floatToFloat16;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.nio.ShortBuffer;
import java.util.List;

/** Other benchmarks' kernels, each with one small edit that should cost no speed. */
final class Edits {
    private Edits() {}

    /** The elementwise kernels have {@code side * side} floats in each array. */
    static List<Problem> of(SparseProduct sparse, Histogram histogram, NBody nBody, int side) {
        var triad = new Streaming("triad", Streaming.Operation.TRIAD, side * side);
        return List.of(
                sparse.edited("sparse product, bound in the header", EditsKernels::boundInHeader),
                sparse.edited("sparse product, `if` in the loop", EditsKernels::ifInLoop),
                new Edit(histogram, device -> guardedCount(histogram, device)),
                Forces.inHelper(nBody),
                Forces.fromCaller(nBody),
                new Edit(triad, device -> guardedTriad(triad, device)),
                halfTriad(triad),
                new Edit(triad, device -> viewTriad(triad, side, device)),
                enumField(new BlockScales(BlockScales.Format.Q4, side * side)));
    }

    @Kernel
    static void boundInHeader(
            WorkItem it, IntArray rowStarts, IntArray columns, FloatArray values, FloatArray x, FloatArray y) {
        int row = it.x();
        float sum = 0;
        for (int k = rowStarts.get(row); k < rowStarts.get(row + 1); k++) {
            sum += values.get(k) * x.get(columns.get(k));
        }
        y.set(row, sum);
    }

    @Kernel
    static void ifInLoop(
            WorkItem it, IntArray rowStarts, IntArray columns, FloatArray values, FloatArray x, FloatArray y) {
        int row = it.x();
        int end = rowStarts.get(row + 1);
        float sum = 0;
        for (int k = rowStarts.get(row); k < end; k++) {
            int column = columns.get(k);
            if (column >= 0) {
                sum += values.get(k) * x.get(column);
            }
        }
        y.set(row, sum);
    }

    @Kernel(groupSize = BINS)
    static void guardedCount(GroupItem it, IntArray values, IntArray counts) {
        IntArray groupCounts = it.localInts(BINS);
        int own = it.localIndex();
        groupCounts.set(own, 0);
        it.barrier();
        for (long i = it.index(); i < values.length(); i += it.size()) {
            int bin = values.get(i);
            if (bin < BINS) {
                groupCounts.atomicAdd(bin, 1);
            }
        }
        it.barrier();
        counts.atomicAdd(own, groupCounts.get(own));
    }

    private static Contender guardedCount(Histogram histogram, Device device) {
        IntArray values = IntArray.of(device, histogram.values);
        IntArray counts = IntArray.allocate(device, BINS);
        Range range = Range.ofGroups(histogram.groups);
        Runnable launch = () -> EditsKernels.guardedCount(device, range, values, counts);
        return Contender.weft("histogram, `if (bin < 256)`", device, launch, Output.of(counts));
    }

    @Kernel
    static void guardedTriad(WorkItem it, int n, float s, FloatArray b, FloatArray c, FloatArray a) {
        long i = it.index();
        if (i < n) {
            a.set(i, b.get(i) + s * c.get(i));
        }
    }

    private static Contender guardedTriad(Streaming triad, Device device) {
        FloatArray a = FloatArray.allocate(device, triad.n);
        FloatArray b = FloatArray.of(device, triad.b);
        FloatArray c = FloatArray.of(device, triad.c);
        Range range = Range.of(triad.n);
        Runnable launch = () -> EditsKernels.guardedTriad(device, range, triad.n, FACTOR, b, c, a);
        return Contender.weft("triad, `if (i < n)`", device, launch, Output.of(a));
    }

    @Kernel
    static void halfTriad(WorkItem it, float s, HalfArray b, HalfArray c, HalfArray a) {
        long i = it.index();
        a.set(i, b.get(i) + s * c.get(i));
    }

    /** Has twice the elements, and so the same bytes. */
    private static Edit halfTriad(Streaming triad) {
        int n = 2 * triad.n;
        short[] b = RandomData.halves(1, n);
        short[] c = RandomData.halves(2, n);
        return new Edit(triad, () -> halfTriadInJava(b, c), device -> {
            HalfArray out = HalfArray.allocate(device, n);
            HalfArray first = halves(device, b);
            HalfArray second = halves(device, c);
            Range range = Range.of(n);
            Runnable launch = () -> EditsKernels.halfTriad(device, range, FACTOR, first, second, out);
            return Contender.weft("triad, halves", device, launch, Output.of(out));
        });
    }

    private static HalfArray halves(Device device, short[] bits) {
        HalfArray array = HalfArray.allocate(device, bits.length);
        array.copyFrom(ShortBuffer.wrap(bits));
        return array;
    }

    private static Expected halfTriadInJava(short[] b, short[] c) {
        float[] a = new float[b.length];
        for (int i = 0; i < a.length; i++) {
            a[i] = float16ToFloat(floatToFloat16(float16ToFloat(b[i]) + FACTOR * float16ToFloat(c[i])));
        }
        return Expected.exactly(a);
    }

    @Kernel
    static void viewTriad(WorkItem it, float s, FloatView2 b, FloatView2 c, FloatView2 a) {
        int x = it.x();
        int y = it.y();
        a.set(y, x, b.get(y, x) + s * c.get(y, x));
    }

    private static Contender viewTriad(Streaming triad, int side, Device device) {
        FloatArray out = FloatArray.allocate(device, triad.n);
        FloatView2 a = out.view(side, side);
        FloatView2 b = FloatArray.of(device, triad.b).view(side, side);
        FloatView2 c = FloatArray.of(device, triad.c).view(side, side);
        Range range = Range.over(a);
        Runnable launch = () -> EditsKernels.viewTriad(device, range, FACTOR, b, c, a);
        return Contender.weft("triad, views", device, launch, Output.of(out));
    }

    @Kernel
    static void enumField(WorkItem it, BlockScales.Format format, ByteArray blocks, FloatArray scales) {
        long i = it.index();
        scales.set(i, blocks.get(i / BlockScales.WEIGHTS_PER_BLOCK * format.blockBytes));
    }

    private static Edit enumField(BlockScales scales) {
        return new Edit(scales, device -> {
            ByteArray in = ByteArray.of(device, scales.blocks);
            FloatArray out = FloatArray.allocate(device, scales.n);
            Range range = Range.of(scales.n);
            Runnable launch = () -> EditsKernels.enumField(device, range, scales.format, in, out);
            return Contender.weft("block scales, an enum's field for an `int`", device, launch, Output.of(out));
        });
    }
}
