package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.BFloat16Array;
import dev.weft.Device;
import dev.weft.FloatLike;
import dev.weft.FloatLikeOffsetView2;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.HalfOffsetView4;
import dev.weft.HalfView4;
import dev.weft.IntArray;
import dev.weft.IntOffsetView1;
import dev.weft.IntOffsetView2;
import dev.weft.IntView1;
import dev.weft.IntView2;
import dev.weft.IntView3;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.NumOffsetView1;
import dev.weft.NumView1;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.List;

/** Views whose indices start at an origin, and ranges over interiors. */
class OffsetViewsTest {
    @Kernel
    static void laplacian(WorkItem it, IntOffsetView2 u, IntOffsetView2 out) {
        int i = it.y();
        int j = it.x();
        out.set(i, j, u.get(i - 1, j) + u.get(i + 1, j) + u.get(i, j - 2) + u.get(i, j + 2) - 4 * u.get(i, j));
    }

    @DeviceTest
    void aStencilOverTheInteriorReadsTheHaloAndLeavesItAlone(Device device) {
        int[] grid = Ints.random(7 * 36, -99, 99);
        IntOffsetView2 u = IntArray.of(device, grid).view(7, 36).withOrigin(-1, -2);
        IntArray out = IntArray.of(device, Ints.repeat(7, grid.length));
        OffsetViewsTestKernels.laplacian(
                device, Range.interior(u), u, out.view(7, 36).withOrigin(-1, -2));
        assertArrayEquals(
                Ints.tabulate(
                        grid.length,
                        at -> at < 36 || at >= 6 * 36 || at % 36 < 2 || at % 36 >= 34
                                ? 7
                                : grid[at - 36] + grid[at + 36] + grid[at - 2] + grid[at + 2] - 4 * grid[at]),
                out.toArray());
    }

    @Kernel(groupSize = 4)
    static void madeInTheKernel(GroupItem it, int origin, IntView1 a, IntOffsetView1 b, IntArray out) {
        IntOffsetView1 tile = it.localInts(6).view(6).withOrigin(-1);
        IntOffsetView1 either = it.groupIndex() == 0 ? a.withOrigin(origin) : b;
        for (int i = it.localX() - 1; i < 5; i += 4) {
            tile.set(i, either.get(either.origin(0) + i + 1));
        }
        it.barrier();
        tile.atomicAdd(-1, 100);
        it.barrier();
        IntView1 inner = tile.interior();
        out.set(it.index(), tile.get(it.localX() - 1) + 10 * inner.get(it.localX()) + (int) either.extent(0));
    }

    @DeviceTest
    void kernelsMakeThemAndPickBetweenThem(Device device) {
        IntView1 a = IntArray.of(device, Ints.iota(6)).view(6);
        IntOffsetView1 b = IntArray.of(device, Ints.repeat(2, 7)).view(7).withOrigin(Integer.MIN_VALUE);
        IntArray out = IntArray.allocate(device, 8);
        OffsetViewsTestKernels.madeInTheKernel(device, Range.of(8), 1000, a, b, out);
        assertArrayEquals(new int[] {416, 27, 38, 49, 429, 29, 29, 29}, out.toArray());
    }

    @Kernel
    static <N extends Num<N>> void slope(WorkItem it, NumOffsetView1<N> u, NumView1<N> out) {
        N rise = u.load(it.x() + 1).minus(u.load(it.x() - 1));
        out.withOrigin(u.origin(0))
                .store(it.x(), rise.plus(u.zero().valueOf(u.interior().size())));
    }

    @Kernel
    static <F extends FloatLike<F>> void wrap(WorkItem it, FloatLikeOffsetView2<F> u) {
        u.set(it.x(), -1, u.get(it.x(), u.interior().extent(1) - 1));
    }

    private static <N extends Num<N>> void slopeOf(NumArray<N> values, NumArray<N> out) {
        NumOffsetView1<N> u = values.view(values.length()).withOrigin(-1);
        OffsetViewsTestKernels.slope(values.device(), Range.interior(u), u, out.view(out.length()));
    }

    @DeviceTest
    void genericKernelsTakeAndMakeThem(Device device) {
        LongArray longs = LongArray.allocate(device, 4);
        slopeOf(LongArray.of(device, new long[] {1, 2, 4, 8}), longs);
        assertArrayEquals(new long[] {0, 5, 8, 0}, longs.toArray());
        HalfArray halves = HalfArray.allocate(device, 4);
        slopeOf(HalfArray.of(device, new float[] {0.5f, 2, 4, 8}), halves);
        assertArrayEquals(new float[] {0, 5.5f, 8, 0}, halves.toArray());

        BFloat16Array rows = BFloat16Array.of(device, new float[] {0, 1, 2, 0, 0, 3, 4, 0});
        OffsetViewsTestKernels.wrap(device, Range.of(2), rows.view(2, 4).withOrigin(0, -1));
        assertArrayEquals(new float[] {2, 1, 2, 0, 4, 3, 4, 0}, rows.toArray());
        OffsetViewsTestKernels.wrap(device, Range.of(3), rows.view(2, 4).withOrigin(0, -1));
        Faults.assertIndex(Faults.next(device, "a third row"), 2, 2);
    }

    @Kernel
    static void poke(WorkItem it, long k, long l, HalfOffsetView4 v) {
        v.set(1, 0, k, l, 2.5f);
    }

    @DeviceTest
    void aBadIndexIsReportedAsItWasGiven(Device device) {
        HalfView4 cells = HalfArray.allocate(device, 30).view(1, 1, 5, 6);
        long[][] cases = {
            // The origin of the last axis, the last two indices, and the axis that is at fault.
            {-1, -3, 0, 2},
            {-1, 3, 0, 2},
            {-1, 0, 5, 3},
            {0, 0, -1, 3},
            {7, 0, 6, 3},
            {7, 0, Long.MIN_VALUE, 3},
            {Integer.MAX_VALUE, 0, 0, 3},
            {Integer.MIN_VALUE, 0, Long.MAX_VALUE, 3}
        };
        for (long[] each : cases) {
            HalfOffsetView4 v = cells.withOrigin(1, 0, -2, (int) each[0]);
            int axis = (int) each[3];
            long index = each[axis - 1];
            String axisText = index + " is out of bounds for axis " + axis + " of a view";
            String indices =
                    ", whose indices run from " + v.origin(axis) + " to " + (v.origin(axis) + v.extent(axis) - 1);

            OffsetViewsTestKernels.poke(device, Range.of(1), each[1], each[2], v);
            KernelException fault = Faults.next(device, axisText);
            assertEquals(
                    "OffsetViewsTest.poke failed at OffsetViewsTest.java:"
                            + Faults.lineOnHost(() -> poke(null, each[1], each[2], v))
                            + ", in work item 0 (x = 0, y = 0, z = 0): index " + axisText + " of v.view" + indices,
                    fault.getMessage());
            Faults.assertIndex(fault, index, v.extent(axis));
            assertEquals(
                    "Index " + axisText + indices,
                    assertThrows(IndexOutOfBoundsException.class, () -> v.get(1, 0, each[1], each[2]))
                            .getMessage());
        }
    }

    @Kernel
    static void measure(WorkItem it, int axis, IntOffsetView2 u, LongArray out) {
        out.set(0, 100L * u.origin(axis) + u.interior().extent(axis));
    }

    @DeviceTest
    void anInteriorNeedsAHaloThatFits(Device device) {
        IntView2 grid = IntArray.of(device, Ints.iota(20)).view(4, 5);
        LongArray out = LongArray.allocate(device, 1);
        OffsetViewsTestKernels.measure(device, Range.of(1), 1, grid.withOrigin(-2, -1), out);
        assertEquals(-97, out.get(0));
        assertArrayEquals(new int[] {7, 12}, grid.withOrigin(-1, -2).interior().toArray());
        assertEquals(1, grid.withOrigin(-1, -2).get(-1, -1));

        for (IntOffsetView2 bad : List.of(grid.withOrigin(1, 0), grid.withOrigin(0, -3))) {
            String problem = assertThrows(IllegalArgumentException.class, () -> Range.interior(bad))
                    .getMessage();
            OffsetViewsTestKernels.measure(device, Range.of(1), 0, bad, out);
            assertTrue(Faults.next(device, problem).getMessage().endsWith(problem));
        }
        assertThrows(IllegalArgumentException.class, () -> grid.withOrigin(0, 0).origin(2));
        OffsetViewsTestKernels.measure(device, Range.of(1), 2, grid.withOrigin(0, 0), out);
        Faults.next(device, "a view of rank 2 has no axis 2");
    }

    @DeviceTest
    void aRangeLeavesOutTheHaloOfAPlainView(Device device) {
        IntView3 box = IntArray.allocate(device, 4 * 5 * 6).view(4, 5, 6);
        assertEquals(Range.of(4, 3, 2), Range.interior(box, 1));
        assertEquals(Range.of(2, 3, 4), Range.interior(box, 0, 1, 2));
        assertEquals(Range.of(2, 1, 0), Range.interior(box, 2));
        assertThrows(IllegalArgumentException.class, () -> Range.interior(box, 3));
        assertThrows(IllegalArgumentException.class, () -> Range.interior(box, -1));
        assertThrows(IllegalArgumentException.class, () -> Range.interior(box, 1, 1));
    }
}
