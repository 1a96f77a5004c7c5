package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DoubleArray;
import dev.weft.DoubleView2;
import dev.weft.FloatArray;
import dev.weft.Fp64;
import dev.weft.HalfArray;
import dev.weft.HalfView2;
import dev.weft.IntArray;
import dev.weft.IntView1;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.stream.IntStream;

/** Copies to and from views, which are in row-major order. */
class ViewCopiesTest {
    @DeviceTest
    void toTheHost(Device device) {
        IntArray data = IntArray.of(device, Ints.iota(24));
        assertArrayEquals(Ints.iota(24), data.view(2, 3, 4).toArray());
        assertArrayEquals(
                new int[] {8, 9, 10, 11}, data.view(6, 4).slice(0, 2, 3, 1).toArray());
        assertArrayEquals(
                new int[] {1, 5, 2, 6},
                data.view(6, 4).slice(0, 0, 2, 1).slice(1, 1, 3, 1).transposed().toArray());
        assertArrayEquals(
                new int[] {2, 14, 8, 20, 3, 15, 9, 21},
                data.view(2, 2, 3, 2).slice(2, 1, 2, 1).transposed().toArray());
        assertArrayEquals(new int[0], data.view(6, 4).slice(1, 4, 4, 2).toArray());
    }

    @DeviceTest
    void fromTheHostForEverySizeOfElement(Device device) {
        ByteArray bytes = ByteArray.of(device, new byte[] {1, 2, 3, 4, 5});
        bytes.view(5).slice(0, 3, -1, -2).copyFrom(new byte[] {-1, -2});
        assertArrayEquals(new byte[] {1, -2, 3, -1, 5}, bytes.toArray());

        HalfArray halves = HalfArray.of(device, new float[] {1, 2, 3, 4});
        HalfView2 column = halves.view(2, 2).slice(1, 1, 2, 1);
        column.copyFrom(new float[] {0.5f, 2049});
        assertArrayEquals(new float[] {1, 0.5f, 3, 2048}, halves.toArray());
        assertArrayEquals(new float[] {0.5f, 2048}, column.toArray());

        FloatArray floats = FloatArray.allocate(device, 5);
        floats.slice(1, 5).view(2, 2).transposed().copyFrom(new float[] {1, 2, 3, Float.MIN_VALUE});
        assertArrayEquals(new float[] {0, 1, 3, 2, Float.MIN_VALUE}, floats.toArray());

        DoubleArray doubles = DoubleArray.of(device, new double[] {1, 2, 3});
        doubles.view(3).slice(0, 0, 3, 2).copyFrom(new double[] {Math.PI, -0.0});
        assertArrayEquals(new double[] {Math.PI, 2, -0.0}, doubles.toArray());
    }

    @DeviceTest
    void doublesNeedNoFp64(Device device) {
        try (Device without =
                Device.open(device.info().id(), DeviceOptions.fromEnvironment().withFp64(Fp64.NONE))) {
            DoubleView2 square =
                    DoubleArray.of(without, new double[] {1, 2, Math.E, 4}).view(2, 2);
            assertArrayEquals(
                    new double[] {1, Math.E, 2, 4}, square.transposed().toArray());
        }
    }

    @DeviceTest
    void betweenViewsAndArraysThatMayOverlapOrBeElsewhere(Device device) {
        IntArray square = IntArray.of(device, Ints.iota(9));
        IntView2 grid = square.view(3, 3);
        grid.copyFrom(grid.transposed());
        assertArrayEquals(new int[] {0, 3, 6, 1, 4, 7, 2, 5, 8}, square.toArray());
        grid.slice(0, 2, -1, -1).copyTo(square);
        assertArrayEquals(new int[] {2, 5, 8, 1, 4, 7, 0, 3, 6}, square.toArray());
        grid.slice(1, 0, 1, 1).copyFrom(IntArray.of(device, new int[] {-1, -2, -3}));
        assertArrayEquals(new int[] {-1, 5, 8, -2, 4, 7, -3, 3, 6}, square.toArray());
        try (Device other = Device.open(device.info().id())) {
            IntArray far = IntArray.allocate(other, 6);
            grid.slice(1, 2, 3, 1).copyTo(far.view(3, 2).slice(1, 1, 2, 1));
            assertArrayEquals(new int[] {0, 8, 0, 7, 0, 6}, far.toArray());
        }
    }

    @DeviceTest
    void aGraphReplaysThem(Device device) {
        IntArray ring = IntArray.of(device, Ints.iota(6));
        IntView2 grid = ring.view(2, 3);
        try (LaunchGraph graph = LaunchGraph.record(device, _ -> {
            grid.copyFrom(grid.slice(1, 2, -1, -1));
            grid.slice(0, 0, 1, 1).copyFrom(grid.slice(0, 1, 2, 1));
        })) {
            assertArrayEquals(Ints.iota(6), ring.toArray());
            device.defaultQueue().replay(graph);
            assertArrayEquals(new int[] {5, 4, 3, 5, 4, 3}, ring.toArray());
        }
    }

    @DeviceTest
    void threadsThatWriteInterleavedViewsLoseNothing(Device device) {
        IntArray data = IntArray.allocate(device, 4 * 16);
        IntStream.range(0, 4).parallel().forEach(column -> {
            for (int round = 1; round <= 10; round++) {
                data.view(16, 4).slice(1, column, column + 1, 1).copyFrom(Ints.repeat(round * column, 16));
            }
        });
        assertArrayEquals(Ints.tabulate(4 * 16, i -> 10 * (i % 4)), data.toArray());
    }

    @Kernel
    static void overrun(WorkItem it, IntView1 out) {
        out.set(out.size(), 1);
    }

    @DeviceTest
    void aSpoiltViewThrowsUntilItIsWritten(Device device) {
        IntView1 evens = IntArray.allocate(device, 5).view(5).slice(0, 0, 5, 2);
        ViewCopiesTestKernels.overrun(device, Range.of(1), evens);
        assertThrows(KernelException.class, evens::toArray);
        evens.copyFrom(new int[] {1, 2, 3});
        assertArrayEquals(new int[] {1, 0, 2, 0, 3}, evens.array().toArray());
    }

    @DeviceTest
    void otherSizesAndClosedArraysAreRefused(Device device) {
        IntArray data = IntArray.allocate(device, 6);
        IntView2 turned = data.view(2, 3).transposed();
        assertEquals(
                "Cannot copy between a view with extents [3, 2] and length 5: that must be its size, 6.",
                assertThrows(IllegalArgumentException.class, () -> turned.copyFrom(new int[5]))
                        .getMessage());
        assertThrows(IllegalArgumentException.class, () -> turned.copyTo(new int[7]));
        assertThrows(IllegalArgumentException.class, () -> turned.copyTo(data.slice(0, 5)));
        assertThrows(IllegalArgumentException.class, () -> turned.copyFrom(data.view(2, 3)));
        data.close();
        assertThrows(IllegalStateException.class, turned::toArray);
        assertThrows(IllegalStateException.class, () -> turned.copyFrom(new int[6]));
    }
}
