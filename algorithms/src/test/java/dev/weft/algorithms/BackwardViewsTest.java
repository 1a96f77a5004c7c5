package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.test.DeviceTest;

/** A view with a negative step must give what a dense copy of it does. The numbers are small, so that every sum is exact. */
class BackwardViewsTest {
    private static FloatView2 matrix(Device device, int rows, int columns) {
        return ((FloatArray) Element.FLOAT.upload(device, Element.random(rows * columns, -9, 9))).view(rows, columns);
    }

    /** Each bit of the mask reverses an axis. */
    private static FloatView2 mirrored(FloatView2 view, int mask) {
        FloatView2 result = view;
        for (int axis = 0; axis < 2; axis++) {
            result = (mask >> axis & 1) == 0 ? result : result.slice(axis, view.extent(axis) - 1, -1, -1);
        }
        return result;
    }

    private static FloatView2 dense(FloatView2 view) {
        return FloatArray.of(view.device(), view.toArray()).view(view.extent(0), view.extent(1));
    }

    @DeviceTest
    void reductions(Device device) {
        Trials.onEachRoute(device, () -> {
            for (int mask = 1; mask < 4; mask++) {
                FloatView2 x = mirrored(matrix(device, 36, 40), mask);
                for (int axis = 0; axis < 2; axis++) {
                    assertArrayEquals(
                            Algorithms.sumAxes(dense(x), axis).toArray(),
                            Algorithms.sumAxes(x, axis).toArray());
                    assertArrayEquals(
                            Algorithms.argMaxAxes(dense(x), axis).toArray(),
                            Algorithms.argMaxAxes(x, axis).toArray());
                }
                assertArrayEquals(
                        Algorithms.sumAxes(dense(x), 0, 1).toArray(),
                        Algorithms.sumAxes(x, 0, 1).toArray());
            }
        });
    }

    @DeviceTest
    void copiesInPlaceAndTransposed(Device device) {
        Trials.onEachRoute(device, () -> {
            for (int mask = 1; mask < 4; mask++) {
                FloatView2 x = matrix(device, 36, 40);
                float[] expected = mirrored(x, mask).toArray();
                Algorithms.copy(mirrored(x, mask), x);
                assertArrayEquals(expected, x.toArray());

                FloatView2 target = mirrored(
                        ByteArray.allocate(device, 4 * 36 * 40).asFloats().view(40, 36), mask);
                Algorithms.copy(x.transposed(), target);
                assertArrayEquals(x.transposed().toArray(), target.toArray());
            }
        });
    }

    @DeviceTest
    void products(Device device) {
        Trials.onEachRoute(device, () -> {
            for (int mask = 1; mask < 4; mask++) {
                FloatView2 a = mirrored(matrix(device, 32, 16), mask).transposed();
                FloatView2 b = mirrored(matrix(device, 32, 24), mask);
                FloatView2 c = mirrored(matrix(device, 16, 24), mask);
                FloatView2 expected = matrix(device, 16, 24);
                Algorithms.matmul(dense(a), dense(b), expected);
                Algorithms.matmul(a, b, c);
                assertArrayEquals(expected.toArray(), c.toArray());
            }
        });
    }
}
