package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.I64;
import dev.weft.IntArray;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Specialize;
import dev.weft.StructArray;
import dev.weft.algorithms.MapsTest.Affine;
import dev.weft.test.DeviceTest;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class TablesTest {
    private static final int[] LENGTHS = {0, 1, 77, 8203};

    @Specialize
    static Selection<Affine> oddOnes(StructArray<Affine> rows) {
        return new Selection<>(i -> rows.get(i).b() % 2 != 0, rows::get);
    }

    @Specialize
    static Selection<I64> placesOf(IntArray x, int value) {
        return new Selection<>(i -> x.get(i) == value, I64::new);
    }

    @Specialize
    static Aggregation<Affine> composed() {
        return new Aggregation<>(Affine.SAME, Affine::then, Affine::of);
    }

    @Specialize
    static Aggregation<F32> sums(FloatArray x) {
        return new Aggregation<>(new F32(0), F32::plus, x::load);
    }

    /** Runs of many lengths, one of which covers whole chunks. Keys come back in later runs. */
    private static int[] runs(int length) {
        SplittableRandom random = new SplittableRandom(length);
        int[] keys = new int[length];
        for (int i = 1; i < length; i++) {
            boolean continues = (i > 4000 && i < 8200) || random.nextInt(4) > 0;
            keys[i] = continues ? keys[i - 1] : random.nextInt(5);
        }
        return keys;
    }

    @DeviceTest
    void gathersAndScatters(Device device) {
        for (Element type : Trials.types(device, Element.ALL, Element.HALF)) {
            for (int length : new int[] {0, 1, 1031}) {
                double[] values = Element.random(length, -60, 60);
                move(values, (NumArray<?>) type.upload(device, values, 1));
            }
        }
    }

    private static <N extends Num<N>> void move(double[] values, NumArray<N> x) {
        int[] places = new SplittableRandom(1)
                .ints(values.length, 0, Math.max(values.length, 1))
                .toArray();
        IntArray ints = IntArray.of(x.device(), places);
        LongArray longs =
                LongArray.of(x.device(), IntStream.of(places).asLongStream().toArray());
        double[] gathered = IntStream.of(places).mapToDouble(i -> values[i]).toArray();
        double[] scattered = gathered.clone();
        for (int i = 0; i < places.length; i++) {
            scattered[places[i]] = values[i];
        }
        NumArray<N> out = NumArray.allocate(x.device(), x.zero(), x.length());
        Tables.gather(x, ints, out);
        assertArrayEquals(gathered, Element.read(out));
        Tables.scatter(x, longs, out);
        assertArrayEquals(scattered, Element.read(out));
        Tables.gather(x, longs, out);
        assertArrayEquals(gathered, Element.read(out));
        Tables.scatter(x, ints, out);
        assertArrayEquals(scattered, Element.read(out));
    }

    @DeviceTest
    void aBadIndexIsAFault(Device device) {
        IntArray x = IntArray.of(device, new int[] {5, 6});
        for (long bad : new long[] {-1, 2, 1L << 32}) {
            LongArray indices = LongArray.of(device, new long[] {0, bad});
            IntArray gathered = IntArray.allocate(device, 2);
            Tables.gather(x, indices, gathered);
            assertThrows(KernelException.class, gathered::toArray);
            IntArray scattered = IntArray.allocate(device, 2);
            Tables.scatter(x, indices, scattered);
            assertThrows(KernelException.class, scattered::toArray);
        }
        IntArray out = IntArray.allocate(device, 2);
        Tables.scatter(x, IntArray.of(device, new int[] {1, 0}), out);
        assertArrayEquals(new int[] {6, 5}, out.toArray());
    }

    @DeviceTest
    void compactsRecordsAndNumbers(Device device) {
        Trials.onEachRoute(device, () -> {
            for (int length : LENGTHS) {
                int[] keys = runs(length);
                Affine[] rows = IntStream.range(0, length)
                        .mapToObj(i -> new Affine(i, keys[i]))
                        .toArray(Affine[]::new);
                StructArray<Affine> kept = StructArray.allocate(device, Affine.class, length);
                long count = Tables.compact(TablesTestKernels.oddOnes(StructArray.of(device, rows)), kept);
                assertArrayEquals(
                        Stream.of(rows).filter(row -> row.b() % 2 != 0).toArray(),
                        kept.slice(0, count).toArray());

                LongArray places = LongArray.allocate(device, length);
                count = Tables.compact(TablesTestKernels.placesOf(IntArray.of(device, keys), 0), places);
                assertArrayEquals(
                        LongStream.range(0, length)
                                .filter(i -> keys[(int) i] == 0)
                                .toArray(),
                        places.slice(0, count).toArray());
            }
        });
    }

    @DeviceTest
    void keysAreEqualIfASortCannotTellThemApart(Device device) {
        float otherNaN = Float.intBitsToFloat(0xffc00001);
        FloatArray keys = FloatArray.of(device, new float[] {-0f, 0, 0, 1, Float.NaN, otherNaN, 1});
        FloatArray distinct = FloatArray.allocate(device, 7);
        assertEquals(5, Tables.unique(keys, distinct));
        assertArrayEquals(new float[] {-0f, 0, 1, Float.NaN, 1, 0, 0}, distinct.toArray());
    }

    @DeviceTest
    void eachRunIsReducedInOrder(Device device) {
        Trials.onEachRoute(device, () -> {
            for (int length : LENGTHS) {
                int[] keys = runs(length);
                List<Affine> expected = new ArrayList<>();
                for (int i = 0; i < length; i++) {
                    Affine earlier = i > 0 && keys[i] == keys[i - 1] ? expected.removeLast() : Affine.SAME;
                    expected.add(earlier.then(Affine.of(i)));
                }
                IntArray distinct = IntArray.allocate(device, length);
                StructArray<Affine> out = StructArray.allocate(device, Affine.class, length);
                long count = Tables.reduceByKey(IntArray.of(device, keys), TablesTestKernels.composed(), distinct, out);
                assertArrayEquals(expected.toArray(), out.slice(0, count).toArray());
                assertArrayEquals(
                        IntStream.range(0, length)
                                .filter(i -> i == 0 || keys[i] != keys[i - 1])
                                .map(i -> keys[i])
                                .toArray(),
                        distinct.slice(0, count).toArray());
            }
        });
    }

    @DeviceTest
    void sumsByKeyHaveTheSameBitsEverywhere(Device device) {
        try (Device cpu = Device.open("cpu")) {
            assertArrayEquals(sumsByKey(cpu), sumsByKey(device));
        }
    }

    private static float[] sumsByKey(Device device) {
        FloatArray out = FloatArray.allocate(device, 8203);
        FloatArray x = FloatArray.of(device, MapsTest.noise(8203));
        Tables.reduceByKey(
                IntArray.of(device, runs(8203)), TablesTestKernels.sums(x), IntArray.allocate(device, 8203), out);
        return out.toArray();
    }

    @DeviceTest
    void callsCanBeRecorded(Device device) {
        IntArray keys = IntArray.allocate(device, 4);
        IntArray distinct = IntArray.allocate(device, 4);
        FloatArray x = FloatArray.of(device, new float[] {1, 2, 4, 8});
        FloatArray sums = FloatArray.allocate(device, 4);
        FloatArray latest = FloatArray.allocate(device, 2);
        LongArray counts = LongArray.allocate(device, 3);
        try (LaunchGraph graph = LaunchGraph.record(device, queue -> {
            Tables.reduceByKeyInto(queue, keys, TablesTestKernels.sums(x), distinct, sums, counts.slice(0, 1));
            Tables.uniqueInto(queue, keys, distinct, counts.slice(1, 2));
            Tables.compactInto(
                    queue, TablesTestKernels.placesOf(keys, 1), LongArray.allocate(device, 4), counts.slice(2, 3));
            Tables.scatter(queue, x, keys, latest);
        })) {
            keys.copyFrom(new int[] {1, 0, 0, 1});
            device.defaultQueue().replay(graph);
            assertArrayEquals(new long[] {3, 3, 2}, counts.toArray());
            keys.copyFrom(new int[] {1, 1, 1, 0});
            device.defaultQueue().replay(graph);
            assertArrayEquals(new long[] {2, 2, 3}, counts.toArray());
            assertArrayEquals(new float[] {7, 8}, sums.slice(0, 2).toArray());
            assertArrayEquals(new float[] {8, 4}, latest.toArray());
        }
    }

    @Test
    void badArgumentsAreRefused() {
        try (Device device = Device.open("cpu");
                Device other = Device.open("cpu")) {
            IntArray x = IntArray.of(device, new int[] {1, 2, 0});
            IntArray out = IntArray.allocate(device, 3);
            FloatArray floats = FloatArray.allocate(device, 3);
            FloatArray foreign = FloatArray.allocate(other, 3);
            LongArray longs = LongArray.allocate(device, 3);
            for (Executable call : List.<Executable>of(
                    () -> Tables.gather(x, x, x),
                    () -> Tables.gather(x, x, out.slice(0, 2)),
                    () -> Tables.scatter(x, x.slice(0, 2), out),
                    () -> Tables.scatter(x, out, out),
                    () -> Tables.unique(x, x),
                    () -> Tables.uniqueInto(x, out, longs),
                    () -> Tables.compactInto(TablesTestKernels.placesOf(x, 0), longs, longs.slice(0, 1)),
                    () -> Tables.reduceByKey(x, TablesTestKernels.sums(floats), out, floats.slice(0, 2)),
                    () -> Tables.reduceByKey(x, TablesTestKernels.sums(foreign), out, floats))) {
                assertThrows(IllegalArgumentException.class, call);
            }
            assertArrayEquals(new int[] {1, 2, 0}, x.toArray());
            assertArrayEquals(new int[3], out.toArray());
        }
    }
}
