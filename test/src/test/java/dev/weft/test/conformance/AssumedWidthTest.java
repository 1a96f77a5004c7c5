package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.SubGroup;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.stream.IntStream;

/** A kernel that assumes a size of sub-group gets it, or is refused. */
class AssumedWidthTest {
    private static final int ITEMS = 128;

    private static int sumOf(int lanes, GroupItem it, int value) {
        int sum = value;
        for (int step = lanes / 2; step > 0; step /= 2) {
            sum += it.subGroup().shuffleDown(sum, step);
        }
        return sum;
    }

    private static void sums(int lanes, GroupItem it, IntArray out) {
        int sum = sumOf(lanes, it, it.x());
        if (it.subGroup().lane() == 0) {
            out.set(it.x() / lanes, sum);
        }
    }

    @Kernel(groupSize = 64)
    static void of16(GroupItem it, IntArray out) {
        sums(16, it, out);
    }

    @Kernel(groupSize = 64)
    static void of32(GroupItem it, IntArray out) {
        sums(32, it, out);
    }

    @Kernel(groupSize = 64)
    static void of64(GroupItem it, IntArray out) {
        sums(64, it, out);
    }

    @Kernel(groupSize = 64, subGroupSize = SubGroup.DRIVER_CHOICE)
    static void of8ByChance(GroupItem it, IntArray out) {
        sums(8, it, out);
    }

    private interface Launcher {
        void launch(Device device, Range range, IntArray out);
    }

    private static void assertRightOrRefused(Device device, int lanes, Launcher kernel, boolean mustRun) {
        IntArray out = IntArray.allocate(device, ITEMS / lanes);
        try {
            kernel.launch(device, Range.of(ITEMS), out);
        } catch (UnsupportedKernelException refusal) {
            String message = refusal.getMessage();
            assertFalse(mustRun, message);
            assertTrue(
                    message.matches(
                            ".* assumes sub-groups of " + lanes
                                    + " lanes at AssumedWidthTest.java:\\d+, but .* gives it \\d+, .*subGroup\\(\\).size\\(\\).*"),
                    message);
            return;
        }
        int[] sums = IntStream.range(0, ITEMS / lanes)
                .map(row -> IntStream.range(row * lanes, (row + 1) * lanes).sum())
                .toArray();
        assertArrayEquals(sums, out.toArray());
    }

    @DeviceTest
    void aLadderOfShufflesGetsItsWidthWhereverThatIsOffered(Device device) {
        List<Integer> offered = device.info().subGroupSizes();
        assertRightOrRefused(device, 16, AssumedWidthTestKernels::of16, offered.contains(16));
        assertRightOrRefused(device, 32, AssumedWidthTestKernels::of32, offered.contains(32));
        assertRightOrRefused(device, 64, AssumedWidthTestKernels::of64, offered.contains(64));
    }

    @DeviceTest
    void theDriversChoiceIsChecked(Device device) {
        assertRightOrRefused(device, 8, AssumedWidthTestKernels::of8ByChance, false);
    }

    @Kernel(groupSize = 64)
    static void previous(GroupItem it, IntArray in, IntArray out) {
        int left = it.subGroup().shuffleUp(in.get(it.x() + 1), 1);
        if (it.subGroup().lane() == 0) {
            left = in.get(it.x());
        }
        out.set(it.x(), left);
    }

    @DeviceTest
    void aKernelThatMindsAbsentLanesRunsAnywhere(Device device) {
        IntArray out = IntArray.allocate(device, ITEMS);
        IntArray in = IntArray.of(device, IntStream.rangeClosed(0, ITEMS).toArray());
        AssumedWidthTestKernels.previous(device, Range.of(ITEMS), in, out);
        assertArrayEquals(IntStream.range(0, ITEMS).toArray(), out.toArray());
    }

    @Kernel(groupSize = 32)
    static void ofGiven(GroupItem it, int lanes, IntArray out) {
        int sum = sumOf(lanes, it, it.x());
        if (it.localIndex() == 0) {
            out.set(0, sum);
        }
    }

    @DeviceTest
    void aLadderThatALaunchSizesGetsAWarp(Device device) {
        IntArray out = IntArray.allocate(device, 1);
        if (device.info().subGroupSizes().contains(32)) {
            AssumedWidthTestKernels.ofGiven(device, Range.of(32), 32, out);
            assertEquals(496, out.get(0));
        } else {
            assertThrows(
                    UnsupportedKernelException.class,
                    () -> AssumedWidthTestKernels.ofGiven(device, Range.of(32), 32, out));
        }
    }
}
