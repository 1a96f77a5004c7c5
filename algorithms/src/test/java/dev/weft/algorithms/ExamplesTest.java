package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Specialize;
import dev.weft.StructArray;
import org.junit.jupiter.api.Test;

/** The examples of the manual's pages on the library. */
class ExamplesTest {
    record Span(float low, float high) {
        static final Span EMPTY = new Span(Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY);

        Span union(Span other) {
            return new Span(Math.min(low, other.low), Math.max(high, other.high));
        }
    }

    @Kernel
    static void span(GroupItem it, ReducePass pass, FloatArray x, StructArray<Span> partials, StructArray<Span> out) {
        pass.reduce(it, Span.EMPTY, Span::union, i -> new Span(x.get(i), x.get(i)), partials, out);
    }

    @Test
    void builtIn() {
        try (Device device = Device.open("cpu")) {
            FloatArray x = FloatArray.of(device, new float[] {3, 1, 2, 6, 5, 4});
            float total = Algorithms.sum(x);
            FloatArray columns = Algorithms.sumAxes(x.view(2, 3), 0);
            Algorithms.sort(x);

            FloatView2 a = x.view(2, 3);
            FloatArray gram = FloatArray.allocate(device, 4);
            Algorithms.matmul(a, a.transposed(), gram.view(2, 2));

            assertEquals(21, total);
            assertArrayEquals(new float[] {9, 6, 6}, columns.toArray());
            assertArrayEquals(new float[] {14, 32, 32, 77}, gram.toArray());
        }
    }

    @Specialize
    static Reduction<F32> squaredDistance(FloatArray x, FloatArray y) {
        return new Reduction<>(new F32(0), F32::plus, i -> {
            float apart = x.get(i) - y.get(i);
            return new F32(apart * apart);
        });
    }

    @Specialize
    static Accumulation<Span> spans(FloatArray x) {
        return new Accumulation<>(Span.EMPTY, Span::union, i -> new Span(x.get(i), x.get(i)));
    }

    @Test
    void maps() {
        try (Device device = Device.open("cpu")) {
            FloatArray x = FloatArray.of(device, new float[] {3, 1, 6});
            FloatArray y = FloatArray.of(device, new float[] {0, 1, 2});

            F32 total = Maps.mapReduce(device, x.length(), ExamplesTestKernels.squaredDistance(x, y));

            StructArray<Span> soFar = StructArray.allocate(device, Span.class, x.length());
            Maps.inclusiveScan(ExamplesTestKernels.spans(x), soFar);

            assertEquals(25, total.value());
            assertArrayEquals(new Span[] {new Span(3, 3), new Span(1, 3), new Span(1, 6)}, soFar.toArray());
        }
    }

    @Specialize
    static Aggregation<F32> takings(FloatArray prices) {
        return new Aggregation<>(new F32(0), F32::plus, prices::load);
    }

    @Test
    void tables() {
        try (Device device = Device.open("cpu")) {
            IntArray shops = IntArray.of(device, new int[] {7, 3, 9, 7});
            FloatArray prices = FloatArray.of(device, new float[] {4, 5, 1, 2});
            IntArray distinct = IntArray.allocate(device, 4);
            FloatArray totals = FloatArray.allocate(device, 4);
            FloatArray best = FloatArray.allocate(device, 1);
            LongArray positions = LongArray.allocate(device, 1);
            IntArray bestShops = IntArray.allocate(device, 1);

            Sorts.sortByKey(shops, prices, Direction.ASCENDING);
            long count = Tables.reduceByKey(shops, ExamplesTestKernels.takings(prices), distinct, totals);
            Tables.topK(totals.slice(0, count), Direction.DESCENDING, best, positions);
            Tables.gather(distinct, positions, bestShops);

            assertEquals(6, best.get(0));
            assertEquals(7, bestShops.get(0));
        }
    }

    @Test
    void fourierTransforms() {
        try (Device device = Device.open("cpu")) {
            FloatArray samples = FloatArray.of(device, new float[] {1, 2, 3, 4, 0, 1, 0, -1});
            FloatArray spectra = FloatArray.allocate(device, 2 * 3 * 2);
            try (Fft<F32> fft = Fft.plan(device, samples.zero(), 4)) {
                fft.forwardReal(samples.view(2, 4), spectra.view(2, 3, 2));
            }

            assertArrayEquals(new float[] {10, 0, -2, 2, -2, 0, 0, 0, 0, -2, 0, 0}, spectra.toArray(), 1e-6f);
        }
    }

    /** As the manual of the first release had it. */
    @Test
    void ownOperator() {
        try (Device device = Device.open("cpu")) {
            FloatArray x = FloatArray.of(device, new float[] {3, 1, 2, 6, 5, 4});

            StructArray<Span> out = StructArray.allocate(device, Span.class, 1);
            Algorithms.reduce(
                    x.length(),
                    out,
                    (queue, range, pass, partials) -> ExamplesTestKernels.span(queue, range, pass, x, partials, out));

            assertEquals(new Span(1, 6), out.get(0));
        }
    }
}
