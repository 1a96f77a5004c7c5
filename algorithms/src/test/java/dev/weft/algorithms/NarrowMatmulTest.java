package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.ArrayView;
import dev.weft.BF16;
import dev.weft.BFloat16View2;
import dev.weft.BFloat16View3;
import dev.weft.Device;
import dev.weft.F16;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;
import dev.weft.FloatLikeView3;
import dev.weft.HalfArray;
import dev.weft.LaunchGraph;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Products of halves and bfloat16s. The factors are small integers, so every route's sums are exact. */
class NarrowMatmulTest {
    /** Batch, rows, depth and columns. There are empty ones, ragged ones, and thin ones whose depth is split. */
    private static final int[][] SHAPES = {
        {0, 2, 2, 2}, {1, 3, 0, 5}, {1, 1, 1, 1}, {3, 17, 40, 136}, {1, 72, 24, 8}, {2, 3, 1100, 9}, {1, 400, 24, 72}
    };

    /** Small ones that take the larger tiles. */
    private static final int[] MEDIUM = {65, 65, 8, 72};

    private static final int[] LARGE = {67, 65, 8, 136};

    private static <F extends FloatLike<F>> FloatLikeView3<F> batch(
            Device device, F like, int count, int rows, int columns, boolean isTransposed) {
        FloatLikeArray<F> array = FloatLikeArray.allocate(device, like, (long) count * rows * columns);
        SplittableRandom random = new SplittableRandom(rows + 1000L * columns);
        float[] values = new float[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextInt(-4, 5);
        }
        array.copyFrom(values);
        return isTransposed ? array.view(count, columns, rows).permuted(0, 2, 1) : array.view(count, rows, columns);
    }

    private static float[] read(FloatLikeView3<?> batch) {
        float[] all = batch.array().toArray();
        ArrayView view = batch.untyped();
        float[] dense = new float[(int) view.size()];
        for (int i = 0; i < dense.length; i++) {
            long line = i / view.extent(2);
            dense[i] = all[
                    (int) (view.offset()
                            + line / view.extent(1) * view.stride(0)
                            + line % view.extent(1) * view.stride(1)
                            + i % view.extent(2) * view.stride(2))];
        }
        return dense;
    }

    private static float[] product(FloatLikeView3<?> a, FloatLikeView3<?> b) {
        float[] left = read(a);
        float[] right = read(b);
        int rows = (int) a.extent(1);
        int depth = (int) a.extent(2);
        int columns = (int) b.extent(2);
        float[] sums = new float[(int) a.extent(0) * rows * columns];
        for (int i = 0; i < sums.length; i++) {
            int line = i / columns;
            float sum = 0;
            for (int k = 0; k < depth; k++) {
                sum += left[line * depth + k] * right[(line / rows * depth + k) * columns + i % columns];
            }
            sums[i] = a.zero().valueOf(sum).floatValue();
        }
        return sums;
    }

    private static <F extends FloatLike<F>> void check(Device device, F like, int[] shape, int transposes) {
        FloatLikeView3<F> a = batch(device, like, shape[0], shape[1], shape[2], (transposes & 1) != 0);
        FloatLikeView3<F> b = batch(device, like, shape[0], shape[2], shape[3], (transposes & 2) != 0);
        FloatLikeView3<F> c = batch(device, like, shape[0], shape[1], shape[3], (transposes & 4) != 0);
        Reflection.algorithm("matmul", a, b, c);
        assertArrayEquals(product(a, b), read(c), Arrays.toString(shape) + ", transposes " + transposes);
    }

    @DeviceTest
    void everyShapeAndTranspose(Device device) {
        Trials.onEachTileRoute(device, routed -> {
            for (int[] shape : SHAPES) {
                for (int transposes : new int[] {0, 1, 6, 7}) {
                    check(routed, BF16.of(0), shape, transposes);
                }
            }
            if (!Trials.isSlowToBuild(device)) {
                check(routed, F16.of(0), SHAPES[3], 2);
                check(routed, F16.of(0), MEDIUM, 4);
                check(routed, BF16.of(0), MEDIUM, 3);
                check(routed, F16.of(0), LARGE, 1);
            }
            check(routed, BF16.of(0), LARGE, 2);
        });
    }

    @DeviceTest
    void aRecordedSquareMayOverwriteItsFactors(Device device) {
        BFloat16View3 x = (BFloat16View3) batch(device, BF16.of(0), 1, 80, 80, false);
        float[] expected = product(x, x);
        BFloat16View2 matrix = x.at(0, 0);
        try (LaunchGraph graph = LaunchGraph.record(device, on -> Algorithms.matmul(on, matrix, matrix, matrix))) {
            device.defaultQueue().replay(graph);
        }
        assertArrayEquals(expected, read(x));
    }

    @Test
    void badShapesAreRefused() {
        try (Device device = Device.open("cpu")) {
            HalfArray x = HalfArray.of(device, new float[] {1, 2, 3, 4, 5, 6});
            Map.<String, Executable>of(
                            "matmul: a is 2 x 3, b is 2 x 3 and c is 2 x 3, but they must be m x k, k x n and m x n.",
                            () -> Algorithms.matmul(x.view(2, 3), x.view(2, 3), x.view(2, 3)),
                            "matmul: a has 6 matrices, b has 1 and c has 1, but they must have as many.",
                            () -> Algorithms.matmul(x.view(6, 1, 1), x.view(1, 1, 6), x.view(1, 1, 6)))
                    .forEach((message, call) -> assertEquals(
                            message,
                            assertThrows(IllegalArgumentException.class, call).getMessage()));
            assertArrayEquals(new float[] {1, 2, 3, 4, 5, 6}, x.toArray());
        }
    }
}
