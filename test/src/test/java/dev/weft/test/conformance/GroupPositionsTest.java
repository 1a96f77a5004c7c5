package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LaunchPlan;
import dev.weft.LongArray;
import dev.weft.LongView2;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;

/** A {@code GroupItem} kernel runs in whole groups, padding included. */
class GroupPositionsTest {
    private static final int WIDTH = 16;

    private record Shape(int x, int y, int z) {
        int size() {
            return x * y * z;
        }

        Shape pointAt(int index) {
            return new Shape(index % x, index / x % y, index / x / y);
        }
    }

    private static void report(GroupItem it, LongArray indices, LongView2 out) {
        long slot = it.groupIndex() * it.groupSize() + it.localIndex();
        indices.set(slot, it.index());
        out.set(slot, 0, it.localX());
        out.set(slot, 1, it.localY());
        out.set(slot, 2, it.localZ());
        out.set(slot, 3, it.groupX());
        out.set(slot, 4, it.groupY());
        out.set(slot, 5, it.groupZ());
        out.set(slot, 6, it.x());
        out.set(slot, 7, it.y());
        out.set(slot, 8, it.z());
        out.set(slot, 9, it.groupSizeX());
        out.set(slot, 10, it.groupSizeY());
        out.set(slot, 11, it.groupSizeZ());
        out.set(slot, 12, it.groupCount());
        out.set(slot, 13, it.size());
        out.set(slot, 14, bits(it.inRange()));
        out.set(slot, 15, it.inRange() ? it.index() : -1);
    }

    @Kernel
    static void plain(GroupItem it, LongArray indices, LongView2 out) {
        report(it, indices, out);
    }

    /** A back end may launch a kernel with sub-groups in another shape. */
    @Kernel
    static void withSubGroups(GroupItem it, LongArray indices, LongView2 out) {
        if (it.subGroup().any(it.localIndex() >= 0)) {
            report(it, indices, out);
        }
    }

    @Kernel(groupSize = {4, 3, 2})
    static void annotated(GroupItem it, LongArray indices, LongView2 out) {
        report(it, indices, out);
    }

    private interface Launcher {
        void launch(Device device, Range range, LongArray indices, LongView2 out);
    }

    private static void assertPositions(Device device, Launcher kernel, Range range, Shape size, Shape group) {
        var groups =
                new Shape(Math.ceilDiv(size.x, group.x), Math.ceilDiv(size.y, group.y), Math.ceilDiv(size.z, group.z));
        int slots = groups.size() * group.size();
        LongArray indices = LongArray.allocate(device, slots);
        LongArray out = LongArray.allocate(device, (long) slots * WIDTH);
        kernel.launch(device, range, indices, out.view(slots, WIDTH));

        Rows.assertEach(out, WIDTH, range.toString(), slot -> {
            Shape l = group.pointAt(slot % group.size());
            Shape g = groups.pointAt(slot / group.size());
            var p = new Shape(g.x * group.x + l.x, g.y * group.y + l.y, g.z * group.z + l.z);
            boolean live = p.x < size.x && p.y < size.y && p.z < size.z;
            int index = live ? p.x + size.x * (p.y + size.y * p.z) : -1;
            return new long[] {
                l.x,
                l.y,
                l.z,
                g.x,
                g.y,
                g.z,
                p.x,
                p.y,
                p.z,
                group.x,
                group.y,
                group.z,
                groups.size(),
                size.size(),
                bits(live),
                index
            };
        });
        long padding = Arrays.stream(indices.toArray())
                .filter(index -> index >= size.size())
                .distinct()
                .count();
        assertEquals(slots - size.size(), padding, "padding items with an index of their own past the range");
    }

    @DeviceTest
    void shapesFromTheRange(Device device) {
        for (Launcher kernel :
                List.<Launcher>of(GroupPositionsTestKernels::plain, GroupPositionsTestKernels::withSubGroups)) {
            assertPositions(device, kernel, Range.of(70).groupSize(64), new Shape(70, 1, 1), new Shape(64, 1, 1));
            assertPositions(device, kernel, Range.of(37, 11).groupSize(8, 4), new Shape(37, 11, 1), new Shape(8, 4, 1));
            assertPositions(
                    device, kernel, Range.of(5, 7, 3).groupSize(2, 3, 2), new Shape(5, 7, 3), new Shape(2, 3, 2));
        }
    }

    @DeviceTest
    void aShapeFromTheAnnotation(Device device) {
        Launcher kernel = GroupPositionsTestKernels::annotated;
        assertPositions(device, kernel, Range.of(9, 4, 5), new Shape(9, 4, 5), new Shape(4, 3, 2));
        assertPositions(device, kernel, Range.ofGroups(2, 1, 3), new Shape(8, 3, 6), new Shape(4, 3, 2));
        assertPositions(device, kernel, Range.of(9), new Shape(9, 1, 1), new Shape(4, 3, 2));
    }

    @DeviceTest
    void aShapeFromThePlan(Device device) {
        Range range = Range.of(37, 19);
        LaunchPlan plan = GroupPositionsTestKernels.plainPlan(device, range);
        var group = new Shape(plan.groupSizeX(), plan.groupSizeY(), plan.groupSizeZ());
        assertPositions(device, GroupPositionsTestKernels::plain, range, new Shape(37, 19, 1), group);
    }

    /** NVIDIA's grids are at most 65,535 groups high and deep. */
    @DeviceTest
    void veryTallAndVeryDeepRanges(Device device) {
        var single = new Shape(1, 1, 1);
        Range tall = Range.of(1, 66_000).groupSize(1);
        Range deep = Range.of(1, 1, 66_000).groupSize(1);
        assertPositions(device, GroupPositionsTestKernels::plain, tall, new Shape(1, 66_000, 1), single);
        assertPositions(device, GroupPositionsTestKernels::withSubGroups, deep, new Shape(1, 1, 66_000), single);
    }
}
