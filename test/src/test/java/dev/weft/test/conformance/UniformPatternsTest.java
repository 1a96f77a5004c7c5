package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.SubGroup;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The standard kernels whose group operations sit in control flow that depends on data. */
class UniformPatternsTest {
    private static final int GROUP = 64;

    /** The start of each of some rows of uneven length, empty ones among them, and the end of the last. */
    private static int[] rowStarts(int rows) {
        int[] starts = Ints.tabulate(rows + 1, row -> row % 7 == 0 ? 0 : row * 37 % 150);
        Arrays.parallelPrefix(starts, Integer::sum);
        return starts;
    }

    private static int[] rowSums(int[] starts, IntUnaryOperator term) {
        return Ints.tabulate(
                starts.length - 1,
                row -> IntStream.range(starts[row], starts[row + 1]).map(term).sum());
    }

    @Kernel(groupSize = GROUP)
    static void workQueue(GroupItem it, IntArray starts, IntArray values, IntArray next, IntArray sums) {
        while (true) {
            int row = it.broadcast(it.localIndex() == 0 ? next.atomicAdd(0, 1) : 0, 0);
            if (row >= sums.length()) {
                return;
            }
            int sum = 0;
            // The bounds are uniform, being loads at a uniform index from an array that is never written.
            for (int first = starts.get(row); first < starts.get(row + 1); first += GROUP) {
                int i = first + it.localIndex();
                sum += it.reduceInt(i < starts.get(row + 1) ? values.get(i) : 0, Integer::sum);
            }
            if (it.localIndex() == 0) {
                sums.set(row, sum);
            }
        }
    }

    @DeviceTest
    void aWorkQueueWithBroadcast(Device device) {
        int[] starts = rowStarts(60);
        int[] values = Ints.random(starts[60], -99, 100);
        IntArray sums = IntArray.allocate(device, 60);
        UniformPatternsTestKernels.workQueue(
                device,
                Range.ofGroups(4),
                IntArray.of(device, starts),
                IntArray.of(device, values),
                IntArray.allocate(device, 1),
                sums);
        assertArrayEquals(rowSums(starts, i -> values[i]), sums.toArray());
    }

    @DeviceTest
    void anArrayThatSteersBarriersMayNotOverlapAWrittenOne(Device device) {
        IntArray all = IntArray.allocate(device, 10);
        IntArray next = IntArray.allocate(device, 1);
        String message = assertThrows(
                        IllegalArgumentException.class,
                        () -> UniformPatternsTestKernels.workQueue(
                                device, Range.ofGroups(1), all.slice(0, 5), all.slice(9, 10), next, all.slice(4, 8)))
                .getMessage();
        assertTrue(message.contains("starts") && message.contains("sums"), message);
        UniformPatternsTestKernels.workQueue(
                device, Range.ofGroups(1), all.slice(0, 5), all.slice(9, 10), next, all.slice(5, 9));
        assertEquals(5, next.get(0));
    }

    @Kernel(groupSize = GROUP)
    static void sparseTimesVector(GroupItem it, IntArray starts, IntArray columns, IntArray x, IntArray y) {
        SubGroup sg = it.subGroup();
        long first = it.groupIndex() * sg.count() + sg.index();
        for (long row = first; row < y.length(); row += it.groupCount() * sg.count()) {
            int sum = 0;
            for (int i = starts.get(row) + sg.lane(); i < starts.get(row + 1); i += sg.size()) {
                sum += i * x.get(columns.get(i));
            }
            sum = sg.reduceInt(sum, Integer::sum);
            if (sg.lane() == 0) {
                y.set(row, sum);
            }
        }
    }

    @DeviceTest
    void aSubGroupForEachRowOfASparseMatrix(Device device) {
        int[] starts = rowStarts(201);
        int[] columns = Ints.random(starts[201], 0, 500);
        int[] x = Ints.random(500, -99, 100);
        IntArray y = IntArray.allocate(device, 201);
        UniformPatternsTestKernels.sparseTimesVector(
                device,
                Range.ofGroups(3),
                IntArray.of(device, starts),
                IntArray.of(device, columns),
                IntArray.of(device, x),
                y);
        assertArrayEquals(rowSums(starts, i -> i * x[columns[i]]), y.toArray());
    }

    /** A tile's state is its sum shifted left by two, and one of these; 0 is a tile that has not started. */
    private static final int HAS_TOTAL = 1;

    private static final int HAS_PREFIX = 2;

    private static int lookBack(SubGroup sg, int tile, IntArray states) {
        int sum = 0;
        for (int nearest = tile - 1; ; nearest -= sg.size()) {
            int other = nearest - sg.lane();
            int state;
            do {
                state = other >= 0 ? states.getAcquire(other) : HAS_PREFIX;
            } while (sg.any(state == 0));
            long prefixes = sg.ballot((state & HAS_PREFIX) != 0);
            sum += sg.reduceInt(sg.lane() <= Long.numberOfTrailingZeros(prefixes) ? state >> 2 : 0, Integer::sum);
            if (prefixes != 0) {
                return sum;
            }
        }
    }

    @Kernel(groupSize = GROUP)
    static void scan(GroupItem it, IntArray data, IntArray next, IntArray states) {
        SubGroup sg = it.subGroup();
        int tile = it.broadcast(it.localIndex() == 0 ? next.atomicAdd(0, 1) : 0, 0);
        int i = tile * GROUP + it.localIndex();
        int within = it.inclusiveScanInt(data.get(i), Integer::sum);
        int total = it.broadcast(within, GROUP - 1);
        int before = 0;
        if (sg.index() == 0) {
            if (sg.lane() == 0) {
                states.setRelease(tile, total << 2 | HAS_TOTAL);
            }
            before = lookBack(sg, tile, states);
            if (sg.lane() == 0) {
                states.setRelease(tile, (before + total) << 2 | HAS_PREFIX);
            }
        }
        data.set(i, it.broadcast(before, 0) + within);
    }

    @DeviceTest
    void lookBackByTheFirstSubGroup(Device device) {
        Needs.progress(device);
        int[] expected = Ints.random(300 * GROUP, -1000, 1000);
        IntArray data = IntArray.of(device, expected);
        UniformPatternsTestKernels.scan(
                device, Range.ofGroups(300), data, IntArray.allocate(device, 1), IntArray.allocate(device, 300));
        Arrays.parallelPrefix(expected, Integer::sum);
        assertArrayEquals(expected, data.toArray());
    }

    /** Sub-groups leave at different times, by three ways of asking which one an item is in. */
    @Kernel(
            groupSize = {64, 2},
            subGroupSize = 32)
    static void rowSums(GroupItem it, int rows, IntArray sums) {
        int item = it.localIndex();
        if (item / 32 >= rows || (it.x() >> 5 == 1 && it.y() == 0)) {
            return;
        }
        int sum = it.subGroup().reduceInt(item, Integer::sum);
        if (item % 32 == 0) {
            sums.set(item / 32, sum);
        }
    }

    @DeviceTest
    void aSubGroupForEachRow(Device device) {
        assumeTrue(device.info().subGroupSizes().contains(32), "it has no sub-groups of 32");
        IntArray sums = IntArray.allocate(device, 4);
        UniformPatternsTestKernels.rowSums(device, Range.of(64, 2), 3, sums);
        assertArrayEquals(new int[] {496, 0, 496 + 64 * 32, 0}, sums.toArray());
    }

    @Kernel(groupSize = GROUP)
    static void firstOnly(GroupItem it, IntArray out) {
        SubGroup sg = it.subGroup();
        if (it.localIndex() / sg.size() == 0) {
            out.set(it.index(), sg.reduceInt(1, Integer::sum) - Math.min(sg.size(), GROUP) + 1);
        } else {
            out.set(it.index(), it.localIndex() >= sg.size() ? 1 : 0);
        }
    }

    @DeviceTest
    void theSubGroupOfAnItemAtAnyWidth(Device device) {
        IntArray out = IntArray.allocate(device, GROUP);
        UniformPatternsTestKernels.firstOnly(device, Range.of(GROUP), out);
        assertArrayEquals(IntStream.range(0, GROUP).map(_ -> 1).toArray(), out.toArray());
    }
}
