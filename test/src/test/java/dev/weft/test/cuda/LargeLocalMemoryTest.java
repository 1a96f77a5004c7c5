package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.test.DeviceTest;

/** Past 48 KiB, a kernel's local arrays cannot be declared in PTX, and its launch must ask for the room. */
class LargeLocalMemoryTest {
    private static final int GROUP = 64;
    private static final int FIXED = 7_000;

    /** Each element is read by another item than wrote it, so arrays that overlapped would show. */
    @Kernel(groupSize = GROUP)
    static void addUp(GroupItem it, int length, LongArray totals) {
        IntArray first = it.localInts(FIXED);
        IntArray sized = it.localInts(length);
        IntArray last = it.localInts(FIXED);
        for (int i = it.localIndex(); i < FIXED; i += GROUP) {
            first.set(i, i);
            last.set(i, 3 * i);
        }
        for (int i = it.localIndex(); i < length; i += GROUP) {
            sized.set(i, -2 * i);
        }
        it.barrier();
        if (it.localIndex() == 1) {
            totals.set(0, sum(first));
            totals.set(1, sum(sized));
            totals.set(2, sum(last));
        }
    }

    private static long sum(IntArray values) {
        long sum = 0;
        for (int i = 0; i < values.length(); i++) {
            sum += values.get(i);
        }
        return sum;
    }

    @DeviceTest
    void aGroupMayUseAllThatTheDeviceHasAndNoMore(Device device) {
        assumeTrue(device.info().id().startsWith("cuda"), "other drivers keep some for themselves");
        int length = Math.toIntExact(device.info().localMemoryBytes() / Integer.BYTES - 2 * FIXED);
        LongArray totals = LongArray.allocate(device, 3);
        LargeLocalMemoryTestKernels.addUp(device, Range.of(GROUP), length, totals);
        long fixed = FIXED * (FIXED - 1L) / 2;
        assertArrayEquals(new long[] {fixed, -length * (length - 1L), 3 * fixed}, totals.toArray());

        String refusal = assertThrows(
                        IllegalArgumentException.class,
                        () -> LargeLocalMemoryTestKernels.addUp(device, Range.of(GROUP), length + 1, totals))
                .getMessage();
        assertTrue(refusal.contains("local memory"), refusal);
    }
}
