package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DevicePolicy;
import dev.weft.FloatArray;
import dev.weft.LongArray;
import dev.weft.ShortArray;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Prefix sums and compaction. */
class ScanTest {
    private static void checkScans(Device device, Element type, int length) {
        double[] values = Element.random(length, -3, 4);
        double[] sums = new double[length + 1];
        for (int i = 0; i < length; i++) {
            sums[i + 1] = sums[i] + values[i];
        }
        DeviceArray x = type.upload(device, values, length % 3 == 0 ? 1 : 0);
        DeviceArray out = type.poisoned(device, length + 1);
        Reflection.algorithm("inclusiveScan", x, out.slice(0, length));
        double[] expected = Arrays.copyOfRange(sums, 1, length + 2);
        expected[length] = 99;
        assertArrayEquals(expected, Element.read(out));
        Reflection.algorithm("exclusiveScan", x, x);
        assertArrayEquals(Arrays.copyOf(sums, length), Element.read(x));
    }

    @DeviceTest
    void prefixSums(Device device) {
        Trials.sweep(device, Element.ARITHMETIC, Element.LONG, (type, length) -> checkScans(device, type, length));
    }

    @DeviceTest
    void prefixSumsWhereGroupsMayNotWait(Device plain) {
        try (Device device = Trials.with(plain, DevicePolicy.DISTRUST_PROGRESS)) {
            Trials.sweep(device, Element.ARITHMETIC, Element.LONG, (type, length) -> checkScans(device, type, length));
        }
    }

    /** With more than 32 tiles the board has a second level, and with more than 1,024 a third. */
    @DeviceTest
    void manyTilesOfWideValues(Device device) {
        int tiles = Trials.isReference(device) ? 34 : 1060;
        long[] values = new SplittableRandom(3).longs(tiles * 4096L - 5).toArray();
        LongArray x = LongArray.of(device, values);
        Trials.asGpu(() -> Algorithms.inclusiveScan(x, x));
        Arrays.parallelPrefix(values, Long::sum);
        assertArrayEquals(values, x.toArray());
    }

    @DeviceTest
    void aFloatScanHasTheSameBitsEveryTime(Device device) {
        int length = Trials.isRealGpu(device) ? 20_000_003 : 30_011;
        FloatArray x = FloatArray.allocate(device, length);
        FloatArray out = FloatArray.allocate(device, length);
        Algorithms.fillUniform(x, 4);
        Algorithms.inclusiveScan(x, out);
        float[] first = out.toArray();
        assertEquals(Algorithms.sum(x), first[length - 1], length * 1e-5);
        for (int run = 0; run < 3; run++) {
            Algorithms.inclusiveScan(x, out);
            assertArrayEquals(first, out.toArray());
        }
    }

    @DeviceTest
    void compaction(Device device) {
        Trials.sweep(device, Element.ALL, Element.SHORT, (type, length) -> {
            double[] values = Element.random(length, -90, 90);
            double[] mask = Element.random(length, -1, 1);
            double[] kept = IntStream.range(0, length)
                    .filter(i -> mask[i] != 0)
                    .mapToDouble(i -> values[i])
                    .toArray();
            DeviceArray out = type.poisoned(device, length);
            DeviceArray count = Element.LONG.poisoned(device, 1);
            Reflection.algorithm(
                    "compactInto", type.upload(device, values), Element.BYTE.upload(device, mask), out, count);
            assertArrayEquals(new double[] {kept.length}, Element.read(count));
            double[] expected = Arrays.copyOf(kept, length);
            Arrays.fill(expected, kept.length, length, 99);
            assertArrayEquals(expected, Element.read(out));
        });
        ShortArray three = ShortArray.of(device, new short[] {1, 2, 3});
        assertEquals(
                2,
                Algorithms.compact(three, ByteArray.of(device, new byte[] {1, 0, 1}), ShortArray.allocate(device, 3)));
    }
}
