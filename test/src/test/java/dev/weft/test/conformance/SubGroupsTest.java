package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.LongView2;
import dev.weft.Range;
import dev.weft.SubGroup;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Every sub-group operation, at several sizes, in groups that end with a partial sub-group. */
class SubGroupsTest {
    private static final int WIDTH = 18;
    private static final int GROUPS = 2;

    private record Mixed(byte tiny, boolean flag, char letter, float real, long wide) {
        static Mixed of(int seed) {
            return new Mixed((byte) seed, seed > 0, (char) seed, seed * 0.5f, (long) seed << 33);
        }

        long digest() {
            return tiny + bits(flag) * 1000 + letter * 7L + bits(real) + wide;
        }
    }

    private static void onLanes(GroupItem it, IntArray in, LongView2 out) {
        SubGroup sg = it.subGroup();
        long i = it.groupIndex() * it.groupSize() + it.localIndex();
        int value = in.get(i);
        int lanes = Math.min(sg.size(), it.groupSize() - sg.index() * sg.size());
        out.set(i, 0, sg.size());
        out.set(i, 1, sg.lane() + sg.index() * 1000L + sg.count() * 1_000_000L);
        out.set(i, 2, sg.ballot(value > 0));
        out.set(i, 3, bits(sg.any(value > 800)));
        out.set(i, 4, bits(sg.all(value > -800)));
        out.set(i, 5, sg.broadcast(value, lanes - 1));
        out.set(i, 6, sg.shuffle(Mixed.of(value), value % (sg.size() + 2)).digest());
        out.set(i, 7, sg.shuffleUp((long) value << 20, 1));
        out.set(i, 8, bits(sg.shuffleDown(value * 0.5f, 3)));
        out.set(i, 9, bits(sg.shuffleXor(value > 0, 5)));
        out.set(i, 10, sg.reduceInt(value, Math::max));
        out.set(i, 11, (long) sg.inclusiveScanFloat((float) value, Float::sum));
        out.set(i, 12, sg.exclusiveScanLong(value, 0, Long::sum));
        out.set(i, 13, sg.reduce(Affine.of(value), Affine::then).packed());
        out.set(i, 14, sg.inclusiveScan(Affine.of(value), Affine::then).packed());
        out.set(
                i,
                15,
                sg.exclusiveScan(Affine.of(value), Affine.identity(), Affine::then)
                        .packed());

        IntArray shared = it.localInts(it.groupSize());
        shared.set(it.localIndex(), value);
        sg.barrier();
        out.set(i, 16, shared.get(sg.index() * sg.size() + lanes - 1 - sg.lane()));

        // Sub-groups may go their own ways.
        int total = 0;
        for (int round = 0; round < sg.index() % 3; round++) {
            total += sg.reduceInt(value, Integer::sum);
        }
        out.set(i, 17, total);
    }

    private static long[] expectedRow(int[] values, int groupSize, int size, int i) {
        int local = i % groupSize;
        int lane = local % size;
        Team team = Team.of(values, i - lane, Math.min(i - lane + size, i - local + groupSize));
        int lanes = team.size();
        return new long[] {
            size,
            lane + local / size * 1000L + Math.ceilDiv(groupSize, size) * 1_000_000L,
            team.ballot(value -> value > 0),
            bits(team.ballot(value -> value > 800) != 0),
            bits(team.ballot(value -> value <= -800) == 0),
            team.valueOf(lanes - 1, lane),
            Mixed.of(team.valueOf(values[i] % (size + 2), lane)).digest(),
            (long) team.valueOf(lane - 1, lane) << 20,
            bits(team.valueOf(lane + 3, lane) * 0.5f),
            bits(team.valueOf(lane ^ 5, lane) > 0),
            team.max(lanes),
            team.sum(lane + 1),
            team.sum(lane),
            team.composed(lanes),
            team.composed(lane + 1),
            team.composed(lane),
            team.valueOf(lanes - 1 - lane, lane),
            (long) team.sum(lanes) * (local / size % 3)
        };
    }

    private interface Launcher {
        void launch(Device device, Range range, IntArray in, LongView2 out);
    }

    /** Returns the sub-group size that the kernel ran with. */
    private static int assertOperations(Device device, Launcher kernel, int width, int height) {
        int groupSize = width * height;
        int[] values = Ints.random(GROUPS * groupSize, -1000, 1000);
        LongArray out = LongArray.allocate(device, (long) values.length * WIDTH);
        Range range = Range.ofGroups(GROUPS, 1).groupSize(width, height);
        kernel.launch(device, range, IntArray.of(device, values), out.view(values.length, WIDTH));
        int size = (int) out.get(0);
        Rows.assertEach(out, WIDTH, range + " at size " + size, i -> expectedRow(values, groupSize, size, i));
        return size;
    }

    @Kernel
    static void negotiated(GroupItem it, IntArray in, LongView2 out) {
        onLanes(it, in, out);
    }

    @DeviceTest
    void theNegotiatedSize(Device device) {
        int planned = SubGroupsTestKernels.negotiatedPlan(device).actualSubGroupSize();
        assertEquals(planned, assertOperations(device, SubGroupsTestKernels::negotiated, 128, 1));
        assertOperations(device, SubGroupsTestKernels::negotiated, 3, 1);
        assertOperations(device, SubGroupsTestKernels::negotiated, 11, 7);
    }

    @Kernel(subGroupSize = SubGroup.DRIVER_CHOICE)
    static void driversChoice(GroupItem it, IntArray in, LongView2 out) {
        onLanes(it, in, out);
    }

    @DeviceTest
    void theDriversChoice(Device device) {
        assertEquals(
                OptionalInt.empty(),
                SubGroupsTestKernels.driversChoicePlan(device).subGroupSize());
        assertOperations(device, SubGroupsTestKernels::driversChoice, 77, 1);
    }

    @Kernel(subGroupSize = 4)
    static void four(GroupItem it, IntArray in, LongView2 out) {
        onLanes(it, in, out);
    }

    @Kernel(subGroupSize = 16)
    static void sixteen(GroupItem it, IntArray in, LongView2 out) {
        onLanes(it, in, out);
    }

    @Kernel(subGroupSize = 64)
    static void sixtyFour(GroupItem it, IntArray in, LongView2 out) {
        onLanes(it, in, out);
    }

    @DeviceTest
    void aDemandedSizeIsGivenOrRefused(Device device) {
        assertDemand(device, SubGroupsTestKernels::four, 4);
        assertDemand(device, SubGroupsTestKernels::sixteen, 16);
        assertDemand(device, SubGroupsTestKernels::sixtyFour, 64);
    }

    private static void assertDemand(Device device, Launcher kernel, int size) {
        List<Integer> offered = device.info().subGroupSizes();
        if (offered.contains(size)) {
            assertEquals(size, assertOperations(device, kernel, 21, 5));
        } else {
            String message = assertThrows(
                            UnsupportedKernelException.class, () -> assertOperations(device, kernel, 21, 5))
                    .getMessage();
            assertTrue(offered.stream().allMatch(other -> message.contains(other.toString())), message);
        }
    }

    @Kernel(groupSize = 50)
    static void doubles(GroupItem it, DoubleArray data, IntArray size) {
        SubGroup sg = it.subGroup();
        data.set(it.index(), sg.reduceDouble(sg.shuffleUp(data.get(it.index()), 1), Math::max));
        size.atomicMax(0, sg.size());
    }

    @DeviceTest
    void doublesMoveWhole(Device device) {
        Needs.fp64(device);
        DoubleArray data = DoubleArray.of(
                device, IntStream.range(0, 50).mapToDouble(i -> i + 0.1).toArray());
        IntArray reported = IntArray.allocate(device, 1);
        SubGroupsTestKernels.doubles(device, Range.of(50), data, reported);
        int size = reported.get(0);
        double[] expected = IntStream.range(0, 50)
                .map(i -> i / size * size)
                .mapToDouble(first -> Math.max(first, Math.min(first + size, 50) - 2) + 0.1)
                .toArray();
        assertArrayEquals(expected, data.toArray());
    }
}
