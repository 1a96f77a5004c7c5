package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.LongView2;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.List;

/** A {@code WorkItem} kernel runs exactly once for each point of its range, and knows which. */
class PositionsTest {
    private static final int WIDTH = 8;

    @Kernel
    static void report(WorkItem it, LongView2 out) {
        long i = it.index();
        out.set(i, 0, out.get(i, 0) + 1);
        out.set(i, 1, it.x());
        out.set(i, 2, it.y());
        out.set(i, 3, it.z());
        out.set(i, 4, it.sizeX());
        out.set(i, 5, it.sizeY());
        out.set(i, 6, it.sizeZ());
        out.set(i, 7, it.size());
    }

    private static void assertCovers(Device device, Range range, int x, int y, int z) {
        long size = (long) x * y * z;
        LongArray out = LongArray.allocate(device, size * WIDTH);
        PositionsTestKernels.report(device, range, out.view(size, WIDTH));
        Rows.assertEach(out, WIDTH, range.toString(), i -> new long[] {1, i % x, i / x % y, i / x / y, x, y, z, size});
    }

    @DeviceTest
    void remaindersInEveryDimension(Device device) {
        for (int length : new int[] {1, 13, 1009}) {
            assertCovers(device, Range.of(length), length, 1, 1);
        }
        assertCovers(device, Range.of(37, 101), 37, 101, 1);
        assertCovers(device, Range.of(5, 7, 11), 5, 7, 11);
    }

    @DeviceTest
    void aGivenGroupShapeChangesNothing(Device device) {
        assertCovers(device, Range.of(100).groupSize(7), 100, 1, 1);
        assertCovers(device, Range.of(5, 7, 11).groupSize(4, 3, 2), 5, 7, 11);
        assertCovers(device, Range.ofGroups(2, 3).groupSize(4, 3), 8, 9, 1);
    }

    @DeviceTest
    void aRangeOverAViewPutsXOnItsLastAxis(Device device) {
        assertCovers(device, Range.over(IntArray.allocate(device, 385).view(11, 7, 5)), 5, 7, 11);
    }

    /** NVIDIA's grids are at most 65,535 groups high and deep. */
    @DeviceTest
    void veryTallAndVeryDeepRanges(Device device) {
        assertCovers(device, Range.of(1, 70_001).groupSize(1, 1), 1, 70_001, 1);
        assertCovers(device, Range.of(1, 1, 70_001).groupSize(1, 1, 1), 1, 1, 70_001);
        assertCovers(device, Range.of(2, 1, 66_000), 2, 1, 66_000);
    }

    @Kernel
    static void count(WorkItem it, IntArray unused, IntArray runs) {
        runs.atomicAdd(0, 1 + (int) unused.length());
    }

    @DeviceTest
    void anEmptyRangeRunsNothing(Device device) {
        IntArray empty = IntArray.allocate(device, 0);
        IntArray runs = IntArray.allocate(device, 1);
        for (Range range : List.of(Range.over(empty), Range.of(0, 5), Range.of(5, 0), Range.of(5, 5, 0))) {
            PositionsTestKernels.count(device, range, empty, runs);
        }
        assertEquals(0, runs.get(0));
        PositionsTestKernels.count(device, Range.of(3), empty, runs);
        assertEquals(3, runs.get(0));
    }

    @DeviceTest
    void anOversizedGroupIsRefusedWithTheLimit(Device device) {
        int limit = device.info().maxGroupSize();
        IntArray runs = IntArray.allocate(device, 1);
        Range range = Range.of(1).groupSize(2 * limit);
        String message = assertThrows(
                        IllegalArgumentException.class, () -> PositionsTestKernels.count(device, range, runs, runs))
                .getMessage();
        assertTrue(message.contains(Integer.toString(limit)), message);
    }
}
