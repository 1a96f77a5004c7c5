package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceCode;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.FloatView1;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.Specialize;
import dev.weft.Specialized;
import dev.weft.StructArray;
import dev.weft.StructType;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Maps, reductions and scans with functions from factories. */
class MapsTest {
    private static final int[] LENGTHS = {0, 1, 3, 4, 131, 1025, 4096, 8203};

    /** The map x to a x + b. Composing them does not commute. */
    @DeviceCode
    record Affine(int a, int b) {
        static final Affine SAME = new Affine(1, 0);

        Affine then(Affine next) {
            return new Affine(next.a * a, next.a * b + next.b);
        }

        static Affine of(long index) {
            return new Affine(2 * (int) index + 3, (int) index);
        }
    }

    @Specialize
    static Mapping<F32> axpy(float a, FloatArray x, FloatArray y) {
        return i -> new F32(a * x.get(i) + y.get(i));
    }

    @Specialize
    static Mapping<Affine> steps() {
        return Affine::of;
    }

    @Specialize
    static Reduction<Affine> composed() {
        return new Reduction<>(Affine.SAME, Affine::then, Affine::of);
    }

    @Specialize
    static Reduction<F32> dot(FloatView1 x, FloatView1 y) {
        return new Reduction<>(new F32(0), F32::plus, i -> x.load(i).times(y.load(i)));
    }

    @Specialize
    static Condition above(FloatArray x, float limit) {
        return i -> x.get(i) > limit;
    }

    @Specialize
    static Accumulation<Affine> composing(StructArray<Affine> x) {
        return new Accumulation<>(Affine.SAME, Affine::then, x::get);
    }

    @Specialize
    static Accumulation<F32> adding(FloatArray x) {
        return new Accumulation<>(new F32(0), F32::plus, x::load);
    }

    /** Of many sizes, so that the grouping shows in a sum. */
    static float[] noise(int length) {
        SplittableRandom random = new SplittableRandom(length);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }

    private static float pairwise(float[] values, int from, int count) {
        if (count <= 1) {
            return count == 0 ? 0 : values[from];
        }
        int half = Integer.highestOneBit(count - 1);
        return pairwise(values, from, half) + pairwise(values, from + half, count - half);
    }

    private static void atEachLength(Device device, IntConsumer body) {
        Trials.onEachRoute(device, () -> IntStream.of(LENGTHS).forEach(body));
    }

    @DeviceTest
    void mapsNumbersInPlaceAndRecords(Device device) {
        for (int length : LENGTHS) {
            float[] values = noise(length);
            FloatArray x = FloatArray.of(device, values);
            Maps.map(MapsTestKernels.axpy(0.3f, x, x), x);
            StructArray<Affine> steps = StructArray.allocate(device, Affine.class, length);
            Maps.map(MapsTestKernels.steps(), steps);
            for (int i = 0; i < length; i++) {
                values[i] = 0.3f * values[i] + values[i];
            }
            assertArrayEquals(values, x.toArray());
            assertArrayEquals(IntStream.range(0, length).mapToObj(Affine::of).toArray(), steps.toArray());
        }
    }

    @DeviceTest
    void aReductionKeepsTheOrder(Device device) {
        atEachLength(
                device,
                length ->
                        assertEquals(composition(length), Maps.mapReduce(device, length, MapsTestKernels.composed())));
    }

    /** Long enough for three passes on a core, and for the largest parts in groups. */
    @Test
    void soDoesALongOne() {
        int length = (1 << 24) + 4099;
        try (Device device = Device.open("cpu")) {
            Runnable check =
                    () -> assertEquals(composition(length), Maps.mapReduce(device, length, MapsTestKernels.composed()));
            check.run();
            Trials.asGpu(check);
        }
    }

    private static Affine composition(int length) {
        return IntStream.range(0, length).mapToObj(Affine::of).reduce(Affine.SAME, Affine::then);
    }

    @DeviceTest
    void aReductionIsPairwiseOnEveryDevice(Device device) {
        atEachLength(device, length -> {
            float[] values = noise(3 * length);
            float[] products = new float[length];
            for (int i = 0; i < length; i++) {
                products[i] = values[3 * i] * values[i];
            }
            FloatView1 all = FloatArray.of(device, values).view(values.length);
            FloatArray out = FloatArray.of(device, new float[] {99});
            Maps.mapReduceInto(length, MapsTestKernels.dot(all.slice(0, 0, values.length, 3), all), out);
            assertEquals(pairwise(products, 0, length), out.get(0), "length " + length);
        });
    }

    record Total<T>(T value) {}

    @Specialize
    static Reduction<Total<Long>> indices() {
        return new Reduction<>(new Total<>(0L), (a, b) -> new Total<>(a.value() + b.value()), Total::new);
    }

    @DeviceTest
    void aGenericRecordIsReducedIntoItsArray(Device device) {
        StructArray<Total<Long>> out = StructArray.allocate(device, new StructType<Total<Long>>() {}, 1);
        Maps.mapReduceInto(100_000, MapsTestKernels.indices(), out);
        assertEquals(new Total<>(4_999_950_000L), out.get(0));
    }

    @DeviceTest
    void aSumOfNegativeZerosIsZero(Device device) {
        FloatArray zeros = FloatArray.of(device, new float[] {-0f, -0f, -0f, -0f});
        FloatArray ones = FloatArray.of(device, new float[] {1, 1, 1, 1});
        assertEquals(new F32(0), Maps.mapReduce(device, 4, MapsTestKernels.dot(zeros.view(4), ones.view(4))));
    }

    @DeviceTest
    void countsAndDecides(Device device) {
        atEachLength(device, length -> {
            float[] values = noise(length);
            FloatArray x = FloatArray.of(device, values);
            for (float limit : new float[] {-9, 0.5f, 9}) {
                long count = IntStream.range(0, length)
                        .filter(i -> values[i] > limit)
                        .count();
                Specialized<Condition> above = MapsTestKernels.above(x, limit);
                assertEquals(count, Maps.count(device, length, above));
                if (length < 200) {
                    assertEquals(count > 0, Maps.any(device, length, above));
                    assertEquals(count == length, Maps.all(device, length, above));
                    ByteArray verdicts = ByteArray.of(device, new byte[] {9, 9});
                    Maps.anyInto(length, above, verdicts.slice(0, 1));
                    Maps.allInto(length, above, verdicts.slice(1, 2));
                    assertArrayEquals(
                            new byte[] {(byte) (count > 0 ? 1 : 0), (byte) (count == length ? 1 : 0)},
                            verdicts.toArray());
                }
            }
        });
    }

    @DeviceTest
    void scansKeepTheOrderAndMayBeInPlace(Device device) {
        for (int length : LENGTHS) {
            Affine[] steps = IntStream.range(0, length).mapToObj(Affine::of).toArray(Affine[]::new);
            Affine[] prefixes = new Affine[length + 1];
            Arrays.setAll(prefixes, i -> i == 0 ? Affine.SAME : prefixes[i - 1].then(steps[i - 1]));
            StructArray<Affine> x = StructArray.of(device, steps);
            StructArray<Affine> out = StructArray.allocate(device, Affine.class, length);
            Maps.exclusiveScan(MapsTestKernels.composing(x), out);
            Maps.inclusiveScan(MapsTestKernels.composing(x), x);
            assertArrayEquals(Arrays.copyOf(prefixes, length), out.toArray());
            assertArrayEquals(Arrays.copyOfRange(prefixes, 1, length + 1), x.toArray());
        }
    }

    @DeviceTest
    void aScanThatRoundsHasTheSameBitsEverywhere(Device device) {
        float[] values = noise(8203);
        float[] sums = prefixSums(device, values);
        double exact = 0;
        for (int i = 0; i < values.length; i++) {
            exact += values[i];
            assertEquals(exact, sums[i], 1e-3);
        }
        try (Device cpu = Device.open("cpu")) {
            assertArrayEquals(prefixSums(cpu, values), sums);
        }
    }

    private static float[] prefixSums(Device device, float[] values) {
        FloatArray x = FloatArray.of(device, values);
        Maps.inclusiveScan(MapsTestKernels.adding(x), x);
        return x.toArray();
    }

    @DeviceTest
    void aBadIndexInTheFunctionIsAFault(Device device) {
        FloatArray x = FloatArray.allocate(device, 5000);
        Trials.onEachRoute(
                device,
                () -> assertThrows(KernelException.class, () -> Maps.count(device, 5001, MapsTestKernels.above(x, 0))));
    }

    @DeviceTest
    void callsCanBeRecorded(Device device) {
        int length = 4100;
        FloatArray x = FloatArray.allocate(device, length);
        FloatArray y = FloatArray.allocate(device, length);
        FloatArray total = FloatArray.allocate(device, 1);
        ByteArray any = ByteArray.allocate(device, 1);
        try (LaunchGraph graph = LaunchGraph.record(device, queue -> {
            Maps.map(queue, MapsTestKernels.axpy(1, x, x), y);
            Maps.inclusiveScan(queue, MapsTestKernels.adding(y), y);
            Maps.mapReduceInto(queue, length, MapsTestKernels.dot(x.view(length), x.view(length)), total);
            Maps.anyInto(queue, length, MapsTestKernels.above(x, 1), any);
        })) {
            for (int value = 2; value > 0; value--) {
                x.fill(value);
                device.defaultQueue().replay(graph);
                assertEquals(2f * value * length, y.get(length - 1));
                assertEquals((float) (value * value * length), total.get(0));
                assertEquals(value - 1, any.get(0));
            }
        }
    }

    @Test
    void badArgumentsAreRefused() {
        try (Device device = Device.open("cpu");
                Device other = Device.open("cpu")) {
            FloatArray x = FloatArray.of(device, new float[] {1, 2});
            FloatArray foreign = FloatArray.allocate(other, 2);
            for (Executable call : List.<Executable>of(
                    () -> Maps.count(device, -1, MapsTestKernels.above(x, 0)),
                    () -> Maps.mapReduce(device, -1, MapsTestKernels.composed()),
                    () -> Maps.mapReduceInto(2, MapsTestKernels.dot(x.view(2), x.view(2)), x),
                    () -> Maps.allInto(2, MapsTestKernels.above(x, 0), ByteArray.allocate(device, 2)),
                    () -> Maps.map(MapsTestKernels.axpy(1, x, foreign), x),
                    () -> Maps.inclusiveScan(other.defaultQueue(), MapsTestKernels.adding(x), x))) {
                assertThrows(IllegalArgumentException.class, call);
            }
            assertArrayEquals(new float[] {1, 2}, x.toArray());
        }
    }
}
