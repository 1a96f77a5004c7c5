package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.I64;
import dev.weft.IntArray;
import dev.weft.LaunchGraph;
import dev.weft.test.DeviceTest;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProductsTest {
    @Test
    void integersWrapAsLongsDo() {
        try (Device device = Device.open("cpu")) {
            for (int length : new int[] {0, 1, 77, 20_011}) {
                int[] odd = new SplittableRandom(length)
                        .ints(length)
                        .map(i -> i | 1)
                        .toArray();
                long expected = IntStream.of(odd).asLongStream().reduce(1, (a, b) -> a * b);
                assertEquals(new I64(expected), Products.product(IntArray.of(device, odd)));
            }
        }
    }

    @DeviceTest
    void floatsAreMultipliedPairwise(Device device) {
        float[] values = MapsTest.noise(8203);
        for (int i = 0; i < values.length; i++) {
            values[i] = 1 + values[i] / 100;
        }
        FloatArray x = FloatArray.of(device, values);
        for (int step = 1; step < values.length; step *= 2) {
            for (int i = 0; i + step < values.length; i += 2 * step) {
                values[i] *= values[i + step];
            }
        }
        Trials.onEachRoute(device, () -> {
            FloatArray out = FloatArray.allocate(device, 1);
            try (LaunchGraph graph = LaunchGraph.record(device, queue -> Products.productInto(queue, x, out))) {
                device.defaultQueue().replay(graph);
            }
            assertEquals(values[0], out.get(0));
        });
    }

    @DeviceTest
    void alongTheAxesOfAStridedView(Device device) {
        FloatView2 x = FloatArray.of(device, new float[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
                .view(3, 4)
                .slice(1, 1, 4, 2);
        assertArrayEquals(new double[] {2 * 6 * 10, 4 * 8 * 12}, Element.read(Products.productAxes(x, 0)));
        assertArrayEquals(new double[] {2 * 4, 6 * 8, 10 * 12}, Element.read(Products.productAxes(x, 1)));
        assertArrayEquals(new double[] {1, 1}, Element.read(Products.productAxes(x.slice(0, 0, 0, 1), 0)));
        assertThrows(IllegalArgumentException.class, () -> Products.productAxes(x, 2));
    }
}
