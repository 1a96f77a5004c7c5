package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.LongView2;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.util.stream.LongStream;

/** Reductions, scans, broadcasts and votes over a whole group, of any size and shape. */
class GroupOperationsTest {
    private static final int GROUPS = 3;

    private interface Launcher {
        void launch(Device device, Range range, IntArray in, LongView2 out);
    }

    private interface Expectation {
        long[] row(Team group, int item);
    }

    private static void assertRows(Device device, Launcher kernel, int width, Expectation expected, int[]... shapes) {
        for (int[] shape : shapes) {
            int size = shape[0] * shape[1];
            int[] values = Ints.random(GROUPS * size, -1000, 1000);
            LongArray out = LongArray.allocate(device, (long) values.length * width);
            Range range = Range.ofGroups(GROUPS, 1).groupSize(shape[0], shape[1]);
            kernel.launch(device, range, IntArray.of(device, values), out.view(values.length, width));
            Rows.assertEach(out, width, range.toString(), i -> {
                int first = i / size * size;
                return expected.row(Team.of(values, first, first + size), i - first);
            });
        }
    }

    private static long slot(GroupItem it) {
        return it.groupIndex() * it.groupSize() + it.localIndex();
    }

    @Kernel
    static void records(GroupItem it, IntArray in, LongView2 out) {
        long i = slot(it);
        Affine mine = Affine.of(in.get(i));
        out.set(i, 0, it.reduce(mine, Affine::then).packed());
        out.set(i, 1, it.inclusiveScan(mine, Affine::then).packed());
        out.set(i, 2, it.exclusiveScan(mine, Affine.identity(), Affine::then).packed());
        out.set(i, 3, it.broadcast(mine, it.groupSize() - 1).packed());
    }

    @DeviceTest
    void recordsCombineInTheOrderOfTheItems(Device device) {
        Expectation expected = (group, item) -> new long[] {
            group.composed(group.size()),
            group.composed(item + 1),
            group.composed(item),
            Affine.of(group.values().getLast()).packed()
        };
        int[][] shapes = {{1, 1}, {33, 1}, {256, 1}, {10, 7}};
        assertRows(device, GroupOperationsTestKernels::records, 4, expected, shapes);
    }

    @Kernel
    static void primitives(GroupItem it, IntArray in, LongView2 out) {
        long i = slot(it);
        int value = in.get(i);
        out.set(i, 0, it.reduceInt(value, Math::max));
        out.set(i, 1, it.reduceLong((long) value << 32, Long::sum));
        out.set(i, 2, (long) it.inclusiveScanFloat((float) value, Float::sum));
        out.set(i, 3, it.exclusiveScanInt(value, -7, (left, right) -> right));
        out.set(i, 4, bits(it.broadcast(value * 0.5f, it.groupSize() / 2)));
        out.set(i, 5, bits(it.any(value > 980)));
        out.set(i, 6, bits(it.all(value < 980)));
    }

    @DeviceTest
    void primitivesAndVotes(Device device) {
        Expectation expected = (group, item) -> new long[] {
            group.max(group.size()),
            (long) group.sum(group.size()) << 32,
            group.sum(item + 1),
            item == 0 ? -7 : group.values().get(item - 1),
            bits(group.values().get(group.size() / 2) * 0.5f),
            bits(group.max(group.size()) > 980),
            bits(group.max(group.size()) < 980)
        };
        assertRows(device, GroupOperationsTestKernels::primitives, 7, expected, new int[][] {{3, 1}, {100, 1}});
    }

    /** One operation's scratch memory is used again at once, by the next round. */
    @Kernel
    static void longsInALoop(GroupItem it, IntArray in, LongView2 out) {
        long i = slot(it);
        long value = in.get(i);
        for (int round = 0; round < out.extent(1); round++) {
            out.set(i, round, it.reduceLong(value << (10 * round), Long::sum));
        }
    }

    @Kernel
    static void doublesInALoop(GroupItem it, IntArray in, LongView2 out) {
        long i = slot(it);
        double value = in.get(i);
        for (int round = 0; round < out.extent(1); round++) {
            out.set(i, round, (long) it.reduceDouble(value * (1L << (10 * round)), Double::sum));
        }
    }

    private static long[] shiftedSums(Team group, int item) {
        return LongStream.range(0, 4)
                .map(round -> (long) group.sum(group.size()) << (10 * round))
                .toArray();
    }

    @DeviceTest
    void longsInALoop(Device device) {
        assertRows(
                device, GroupOperationsTestKernels::longsInALoop, 4, GroupOperationsTest::shiftedSums, new int[] {96, 2
                });
    }

    @DeviceTest
    void doublesInALoop(Device device) {
        Needs.fp64(device);
        assertRows(device, GroupOperationsTestKernels::doublesInALoop, 4, GroupOperationsTest::shiftedSums, new int[] {
            96, 2
        });
    }

    @Kernel(groupSize = 256)
    static void sumAndMax(GroupItem it, FloatArray x, FloatArray results) {
        float sum = 0;
        float max = Float.NEGATIVE_INFINITY;
        for (long i = it.index(); i < x.length(); i += it.size()) {
            sum += x.get(i);
            max = Math.max(max, x.get(i) - 3 - (float) (x.length() - i));
        }
        sum = it.reduceFloat(sum, Float::sum);
        max = it.reduceFloat(max, Math::max);
        if (it.localIndex() == 0) {
            results.atomicAdd(0, sum);
            results.atomicMax(1, max);
        }
    }

    @DeviceTest
    void onesAddUpAndNegativeNumbersHaveAMaximum(Device device) {
        for (int n : new int[] {0, 1, 3, 257, 65_537, 1_000_003}) {
            FloatArray ones = FloatArray.allocate(device, n);
            ones.fill(1f);
            FloatArray results = FloatArray.of(device, new float[] {0, Float.NEGATIVE_INFINITY});
            GroupOperationsTestKernels.sumAndMax(device, Range.ofGroups(Math.ceilDiv(n, 256 * 32)), ones, results);
            assertArrayEquals(new float[] {n, n == 0 ? Float.NEGATIVE_INFINITY : -3}, results.toArray());
        }
    }
}
