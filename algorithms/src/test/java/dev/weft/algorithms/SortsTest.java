package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DoubleArray;
import dev.weft.Fp64;
import dev.weft.I16;
import dev.weft.IntArray;
import dev.weft.LaunchGraph;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.ShortArray;
import dev.weft.Specialize;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Sorts in either direction, and {@code topK}, against a stable sort in Java. */
class SortsTest {
    /** With many ties, and all that floating point has to offer. */
    private static double[] keys(Element type, int length) {
        double[] keys = Element.random(length, -128, 127);
        double[] special = {Double.NaN, -0.0, 0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0.375};
        for (int i = 0; i < length; i++) {
            if (type.isFloating() && i % 5 == 0) {
                keys[i] = special[i / 5 % special.length];
            } else if (type != Element.BYTE && i % 3 == 0) {
                keys[i] *= 128;
            }
        }
        return keys;
    }

    private static long[] order(double[] keys, Direction direction) {
        Comparator<Integer> ascending = Comparator.comparingDouble(i -> keys[i]);
        return IntStream.range(0, keys.length)
                .boxed()
                .sorted(direction == Direction.ASCENDING ? ascending : ascending.reversed())
                .mapToLong(i -> i)
                .toArray();
    }

    private static double[] picked(double[] values, long[] order) {
        return LongStream.of(order).mapToDouble(i -> values[(int) i]).toArray();
    }

    private interface Case {
        void check(double[] keys, NumArray<?> x, Direction direction, long[] order);
    }

    private static void eachCase(Device device, Case body) {
        Trials.onEachRoute(device, () -> {
            for (Element type : Trials.types(device, Element.ALL, Element.BFLOAT16)) {
                for (int length : Trials.isReference(device) ? new int[] {0, 77} : new int[] {0, 1, 77, 8203}) {
                    // The reference device is slow, so there the types take turns.
                    for (Direction direction : Trials.isReference(device)
                            ? List.of(Element.ALL.indexOf(type) % 2 == 0 ? Direction.ASCENDING : Direction.DESCENDING)
                            : List.of(Direction.values())) {
                        double[] keys = keys(type, length);
                        body.check(keys, (NumArray<?>) type.upload(device, keys, 1), direction, order(keys, direction));
                    }
                }
            }
        });
    }

    @DeviceTest
    void sorts(Device device) {
        eachCase(device, (keys, x, direction, order) -> {
            assertArrayEquals(order, Sorts.argSort(x, direction).toArray(), x::toString);
            Sorts.sort(x, direction);
            assertArrayEquals(picked(keys, order), Element.read(x), x::toString);
        });
    }

    @DeviceTest
    void valuesFollowTheirKeys(Device device) {
        eachCase(device, (keys, x, direction, order) -> {
            LongArray values =
                    LongArray.of(device, LongStream.range(0, keys.length).toArray());
            Sorts.sortByKey(x, values, direction);
            assertArrayEquals(order, values.toArray(), x::toString);
            assertArrayEquals(picked(keys, order), Element.read(x), x::toString);
        });
    }

    @DeviceTest
    void topKIsTheStartOfAStableSort(Device device) {
        eachCase(device, (keys, x, direction, order) -> {
            for (int k : Trials.isReference(device)
                    ? new int[] {keys.length / 3}
                    : new int[] {Math.min(1, keys.length), keys.length / 3, keys.length}) {
                checkTop(keys, x, direction, Arrays.copyOf(order, k));
            }
        });
    }

    private static <N extends Num<N>> void checkTop(double[] keys, NumArray<N> x, Direction direction, long[] top) {
        NumArray<N> values = NumArray.allocate(x.device(), x.zero(), top.length);
        LongArray positions = LongArray.allocate(x.device(), top.length);
        Tables.topK(x, direction, values, positions);
        assertArrayEquals(top, positions.toArray(), x::toString);
        assertArrayEquals(picked(keys, top), Element.read(values), x::toString);
    }

    @Specialize
    static Mapping<I16> magnitude(IntArray x) {
        return i -> new I16((short) Math.abs(x.get(i)));
    }

    @DeviceTest
    void byAFunctionInAGraph(Device device) {
        I16 like = new I16((short) 0);
        IntArray x = IntArray.allocate(device, 300);
        ShortArray top = ShortArray.allocate(device, 2);
        ShortArray column = ShortArray.allocate(device, 4);
        LongArray positions = LongArray.allocate(device, 2);
        List<LongArray> orders = new ArrayList<>();
        try (LaunchGraph graph = LaunchGraph.record(device, queue -> {
            orders.add(Sorts.argSortBy(queue, 300, SortsTestKernels.magnitude(x), like, Direction.DESCENDING));
            Sorts.sortBy(queue, x, SortsTestKernels.magnitude(x), like, Direction.ASCENDING);
            Tables.topK(queue, column, Direction.DESCENDING, top, positions);
        })) {
            for (short round = 0; round < 2; round++) {
                double[] values = Element.random(300, -50, 50 + round);
                double[] keys = Arrays.stream(values).map(Math::abs).toArray();
                x.copyFrom((IntArray) Element.INT.upload(device, values));
                column.copyFrom(new short[] {round, (short) (700 - 600 * round), -4, 9});
                device.defaultQueue().replay(graph);
                assertArrayEquals(
                        order(keys, Direction.DESCENDING), orders.getFirst().toArray());
                assertArrayEquals(picked(values, order(keys, Direction.ASCENDING)), Element.read(x));
                assertArrayEquals(new short[] {(short) (700 - 600 * round), 9}, top.toArray());
            }
        }
    }

    @Test
    void badArgumentsAreRefused() {
        try (Device device = Device.open("cpu", DeviceOptions.defaults().withFp64(Fp64.NONE))) {
            IntArray x = IntArray.of(device, new int[] {3, 1, 2});
            LongArray positions = LongArray.allocate(device, 4);
            Direction up = Direction.ASCENDING;
            for (Executable call : List.<Executable>of(
                    () -> Sorts.sortByKey(x, x, up),
                    () -> Sorts.sortByKey(x, positions, up),
                    () -> Sorts.argSortBy(device, -1, SortsTestKernels.magnitude(x), new I16((short) 0), up),
                    () -> Tables.topK(x, up, IntArray.allocate(device, 4), positions),
                    () -> Tables.topK(x, up, IntArray.allocate(device, 2), positions),
                    () -> Tables.topK(x, up, x.slice(0, 1), positions.slice(0, 1)))) {
                assertThrows(IllegalArgumentException.class, call);
            }
            assertThrows(
                    UnsupportedKernelException.class, () -> Sorts.sortByKey(x, DoubleArray.allocate(device, 3), up));
            assertArrayEquals(new int[] {3, 1, 2}, x.toArray());
        }
    }
}
