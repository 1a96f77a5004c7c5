package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.ByteArray;
import dev.weft.ByteView2;
import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.stream.LongStream;

/** Ranges, arrays and byte offsets that pass 2^31. */
class LargeTest {
    private static final long PAST_INT = (1L << 31) + 8;

    @Kernel
    static void lastIndices(WorkItem it, LongArray out) {
        long fromEnd = it.size() - 1 - it.index();
        if (fromEnd < out.length()) {
            out.set(fromEnd, it.index());
        }
    }

    @DeviceTest
    void moreItemsThanAnIntCounts(Device device) {
        Needs.compiledKernels(device, "which is too slow for 2^31 items");
        LongArray out = LongArray.allocate(device, 16);
        LargeTestKernels.lastIndices(device, Range.of(PAST_INT), out);
        assertArrayEquals(LongStream.rangeClosed(1, 16).map(i -> PAST_INT - i).toArray(), out.toArray());
    }

    @Kernel
    static void lastX(WorkItem it, IntArray out) {
        out.atomicMax(0, it.x());
    }

    @DeviceTest
    void aKernelThatCallsXIsRefusedSuchARange(Device device) {
        IntArray out = IntArray.allocate(device, 1);
        String message = assertThrows(
                        IllegalArgumentException.class, () -> LargeTestKernels.lastX(device, Range.of(PAST_INT), out))
                .getMessage();
        assertTrue(message.contains("x()"), message);
    }

    @Kernel
    static void doubleLastFloat(WorkItem it, FloatArray all, FloatView2 rows) {
        all.set(all.length() - 2, 2 * rows.get(rows.extent(0) - 1, rows.extent(1) - 1));
    }

    @DeviceTest
    void sixHundredMillionFloats(Device device) {
        long length = 600_000_000;
        assumeRoom(device, length * Float.BYTES);
        FloatArray all = FloatArray.allocate(device, length);
        all.set(length - 1, 21f);
        LargeTestKernels.doubleLastFloat(device, Range.of(1), all, all.view(30_000, 20_000));
        assertArrayEquals(new float[] {0, 42, 21}, all.slice(length - 3, length).toArray());
    }

    @Kernel
    static void doubleLastByte(WorkItem it, ByteArray all, ByteView2 rows) {
        all.set(all.length() - 2, (byte) (2 * rows.get(rows.extent(0) - 1, rows.extent(1) - 1)));
    }

    @DeviceTest
    void moreElementsThanAnIntCounts(Device device) {
        assumeFalse(List.of("cpu", "reference").contains(device.info().id()), "this device's arrays are Java's");
        assumeRoom(device, PAST_INT);
        ByteArray all = ByteArray.allocate(device, PAST_INT);
        all.set(PAST_INT - 1, (byte) 21);
        LargeTestKernels.doubleLastByte(device, Range.of(1), all, all.view(PAST_INT / 4, 4));
        assertArrayEquals(
                new byte[] {0, 42, 21}, all.slice(PAST_INT - 3, PAST_INT).toArray());
    }

    private static void assumeRoom(Device device, long bytes) {
        DeviceInfo info = device.info();
        assumeTrue(
                bytes <= info.maxAllocationBytes() && bytes <= info.globalMemoryBytes() / 2,
                "the device has no room for an array of " + bytes + " bytes");
    }
}
