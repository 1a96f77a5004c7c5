package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.ByteArray;
import dev.weft.ByteView2;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.HalfArray;
import dev.weft.HalfView2;
import dev.weft.IntArray;
import dev.weft.IntView1;
import dev.weft.IntView2;
import dev.weft.IntView3;
import dev.weft.IntView4;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.LongView2;
import dev.weft.Range;
import dev.weft.ShortArray;
import dev.weft.ShortView2;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.stream.IntStream;

/** Slices and strided views, each made once on the host and once inside the kernel. */
class ViewsTest {
    private static IntView1 line(IntArray numbers) {
        return numbers.slice(3, 100).slice(2, 42).view(40).slice(0, 1, 39, 3);
    }

    private static IntView2 plane(IntArray numbers) {
        return numbers.slice(10, 70).view(6, 10).slice(1, 1, 10, 2).transposed();
    }

    private static IntView3 box(IntArray numbers) {
        return numbers.view(4, 5, 6).permuted(1, 2, 0).slice(2, 1, 4, 2).slice(1, 2, 5, 1);
    }

    private static IntView4 block(IntArray numbers) {
        return numbers.view(2, 3, 4, 5).transposed().slice(0, 0, 5, 4).permuted(0, 3, 1, 2);
    }

    private static void read(WorkItem it, IntView1 line, IntView2 plane, IntView3 box, IntView4 block, LongView2 out) {
        long i = it.index();
        out.set(i, 0, line.get(i % 13));
        out.set(i, 1, plane.get(i / 6 % 5, i % 6));
        out.set(i, 2, box.get(i / 6 % 5, i / 2 % 3, i % 2));
        out.set(i, 3, block.get(i / 24, i / 12 % 2, i / 3 % 4, i % 3));
        out.set(i, 4, line.size() + plane.size() * 100 + box.size() * 10_000 + block.size() * 1_000_000);
        out.set(i, 5, block.extent(it.x() % 4) * 10 + box.extent(1));
        out.set(i, 6, plane.slice(it.x() % 2, i % 5, 5, 1 + i % 3).size());
    }

    @Kernel
    static void madeOnHost(WorkItem it, IntView1 line, IntView2 plane, IntView3 box, IntView4 block, LongView2 out) {
        read(it, line, plane, box, block, out);
    }

    @Kernel
    static void madeInKernel(WorkItem it, IntArray numbers, LongView2 out) {
        read(it, line(numbers), plane(numbers), box(numbers), block(numbers), out);
    }

    private static long[] expectedRow(int i) {
        int[] blockExtents = {2, 2, 4, 3};
        return new long[] {
            6 + i % 13 * 3,
            11 + i / 6 % 5 * 2 + i % 6 * 10,
            i / 6 % 5 * 6 + (2 + i / 2 % 3) + (1 + i % 2 * 2) * 30,
            i / 24 * 4 + i / 12 % 2 * 60 + i / 3 % 4 * 5 + i % 3 * 20,
            48_30_30_13,
            blockExtents[i % 4] * 10 + 3,
            Math.ceilDiv(5 - i % 5, 1 + i % 3) * (i % 2 == 0 ? 6L : 5L)
        };
    }

    @DeviceTest
    void everyRankSlicedAndPermuted(Device device) {
        IntArray numbers = IntArray.of(device, Ints.tabulate(127, i -> i - 7)).slice(7, 127);
        LongArray out = LongArray.allocate(device, 48 * 7);
        ViewsTestKernels.madeOnHost(
                device, Range.of(48), line(numbers), plane(numbers), box(numbers), block(numbers), out.view(48, 7));
        Rows.assertEach(out, 7, "made on the host", ViewsTest::expectedRow);

        out.fill(-1);
        ViewsTestKernels.madeInKernel(device, Range.of(48), numbers, out.view(48, 7));
        Rows.assertEach(out, 7, "made in the kernel", ViewsTest::expectedRow);
    }

    @Kernel
    static void relay(
            WorkItem it,
            ByteView2 a,
            ShortView2 b,
            HalfView2 c,
            BFloat16View2 d,
            FloatView2 e,
            LongView2 f,
            IntView2 g) {
        int y = it.y();
        int x = it.x();
        a.set(y, x, (byte) (10 * y + x));
        b.set(y, x, a.get(y, x));
        c.set(y, x, b.get(y, x));
        d.set(y, x, c.get(y, x));
        e.set(y, x, d.get(y, x));
        f.set(y, x, (long) e.get(y, x));
        g.set(y, x, (int) f.get(y, x));
    }

    @DeviceTest
    void viewsOfEveryWidthStoreAtTheirStrides(Device device) {
        ByteArray bytes = ByteArray.allocate(device, 7);
        HalfArray halves = HalfArray.allocate(device, 7);
        LongArray longs = LongArray.allocate(device, 12);
        IntArray ints = IntArray.allocate(device, 6);
        ViewsTestKernels.relay(
                device,
                Range.of(3, 2),
                bytes.slice(1, 7).view(3, 2).transposed(),
                ShortArray.allocate(device, 6).view(2, 3),
                halves.slice(1, 7).view(3, 2).transposed(),
                BFloat16Array.allocate(device, 6).view(2, 3),
                FloatArray.allocate(device, 6).view(2, 3),
                longs.view(2, 6).slice(1, 1, 6, 2),
                ints.view(2, 3));
        assertArrayEquals(new byte[] {0, 0, 10, 1, 11, 2, 12}, bytes.toArray());
        assertArrayEquals(new float[] {0, 0, 10, 1, 11, 2, 12}, halves.toArray());
        assertArrayEquals(new long[] {0, 0, 0, 1, 0, 2, 0, 10, 0, 11, 0, 12}, longs.toArray());
        assertArrayEquals(new int[] {0, 1, 2, 10, 11, 12}, ints.toArray());
    }

    @Kernel
    static void sumOfEmpties(WorkItem it, IntArray array, IntView2 view, LongArray out) {
        out.set(0, array.slice(array.length(), array.length()).length() + view.size());
        out.set(1, view.transposed().extent(0) + array.slice(2, 2).view(0, 9).extent(1));
    }

    @DeviceTest
    void emptySlicesAndViewsAreLegal(Device device) {
        IntArray array = IntArray.allocate(device, 4);
        LongArray out = LongArray.of(device, new long[] {-1, -1});
        ViewsTestKernels.sumOfEmpties(
                device, Range.of(1), array, array.slice(4, 4).view(0, 5), out);
        assertArrayEquals(new long[] {0, 14}, out.toArray());
    }

    @Kernel
    static void planes(WorkItem it, IntView3 view, int axis, long index, IntView3 out) {
        IntView3 plane = view.at(axis, index).newAxis();
        out.set(0, it.y(), it.x(), plane.get(0, it.y(), it.x()) + 100 * (int) plane.extent(0));
    }

    @DeviceTest
    void anAxisIsDroppedOrAddedAlikeOnTheHostAndInAKernel(Device device) {
        IntView3 view = IntArray.of(device, IntStream.range(0, 24).toArray()).view(2, 3, 4);
        int[][] expected = {
            {112, 113, 114, 115, 116, 117, 118, 119, 120, 121, 122, 123},
            {104, 105, 106, 107, 116, 117, 118, 119},
            {101, 105, 109, 113, 117, 121}
        };
        for (int axis = 0; axis < 3; axis++) {
            IntView2 plane = view.at(axis, 1);
            IntArray out = IntArray.allocate(device, plane.size());
            ViewsTestKernels.planes(
                    device,
                    Range.over(plane),
                    view,
                    axis,
                    1,
                    out.view(plane.extent(0), plane.extent(1)).newAxis());
            assertArrayEquals(expected[axis], out.toArray());
            assertEquals(expected[axis][(int) plane.extent(1) + 1] - 100, plane.get(1, 1));
        }
        assertThrows(IndexOutOfBoundsException.class, () -> view.at(1, 3));
        assertThrows(KernelException.class, () -> {
            ViewsTestKernels.planes(
                    device,
                    Range.of(1),
                    view,
                    1,
                    3,
                    IntArray.allocate(device, 1).view(1, 1, 1));
            device.synchronize();
        });
    }
}
