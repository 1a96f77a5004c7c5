package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.IntView4;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.stream.IntStream;

/** Exact sums over every subset of the axes of plain, transposed and stepped views. */
class StridedSumsTest {
    private static long kept(int summedAxes, int axis, long value, long otherwise) {
        return (summedAxes >> axis & 1) == 0 ? value : otherwise;
    }

    /** An item for each sum. {@code out} has extent 1 on the axes that are summed. */
    @Kernel
    static void sumAxes(WorkItem it, IntView4 in, IntView4 out) {
        long i = it.z() / out.extent(1);
        long j = it.z() % out.extent(1);
        int sum = 0;
        for (long p = i; p < in.extent(0); p += out.extent(0)) {
            for (long q = j; q < in.extent(1); q += out.extent(1)) {
                for (long r = it.y(); r < in.extent(2); r += out.extent(2)) {
                    for (long s = it.x(); s < in.extent(3); s += out.extent(3)) {
                        sum += in.get(p, q, r, s);
                    }
                }
            }
        }
        out.set(i, j, it.y(), it.x(), sum);
    }

    /** A view, and its strides as worked out by hand. */
    private record Layout(IntView4 view, long stride0, long stride1, long stride2, long stride3) {}

    private static void assertSums(Device device, int[] values, Layout layout, int summedAxes) {
        IntView4 in = layout.view();
        long[] strides = {layout.stride0(), layout.stride1(), layout.stride2(), layout.stride3()};
        long[] shape = IntStream.range(0, 4)
                .mapToLong(axis -> kept(summedAxes, axis, in.extent(axis), 1))
                .toArray();
        int[] expected = new int[(int) (shape[0] * shape[1] * shape[2] * shape[3])];
        for (long element = 0; element < in.size(); element++) {
            long rest = element;
            long source = 0;
            long target = 0;
            for (int axis = 0; axis < 4; axis++) {
                long index = rest % in.extent(axis);
                rest /= in.extent(axis);
                source += index * strides[axis];
                target = target * shape[axis] + kept(summedAxes, axis, index, 0);
            }
            expected[(int) target] += values[(int) source];
        }

        try (IntArray sums = IntArray.allocate(device, expected.length)) {
            IntView4 out = sums.view(shape[0], shape[1], shape[2], shape[3]);
            StridedSumsTestKernels.sumAxes(device, Range.over(out).groupSize(2, 4, 2), in, out);
            assertArrayEquals(expected, sums.toArray(), in + " over the axes in mask " + summedAxes);
        }
    }

    @DeviceTest
    void everySubsetOfAxes(Device device) {
        for (int[] n : new int[][] {{1, 64, 512, 2}, {1, 48, 256, 3}, {1, 20, 300, 7}, {32, 8, 128, 2}}) {
            int[] values = Ints.random(n[0] * n[1] * n[2] * n[3], 1, 5);
            IntView4 plain = IntArray.of(device, values).view(n[0], n[1], n[2], n[3]);
            long row = n[3];
            long plane = row * n[2];
            long box = plane * n[1];
            for (Layout layout : List.of(
                    new Layout(plain, box, plane, row, 1),
                    new Layout(plain.transposed(), 1, row, plane, box),
                    new Layout(plain.slice(1, 0, n[1], 2).slice(2, 0, n[2], 3), box, 2 * plane, 3 * row, 1))) {
                for (int summedAxes = 0; summedAxes < 16; summedAxes++) {
                    assertSums(device, values, layout, summedAxes);
                }
            }
        }
    }
}
