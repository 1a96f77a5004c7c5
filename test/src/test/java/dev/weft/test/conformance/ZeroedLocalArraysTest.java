package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.test.DeviceTest;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Local arrays start as zeros. Each kernel leaves them soiled for the groups that follow. */
class ZeroedLocalArraysTest {
    private static final int GROUPS = 300;

    enum Side {
        LEFT,
        RIGHT
    }

    record Wide(byte tag, long value, Side side) {}

    record Narrow(byte first, byte second, byte third) {}

    @Kernel(groupSize = 8)
    static void histogram(GroupItem it, IntArray out) {
        IntArray bins = it.localInts(1);
        bins.atomicAdd(0, 1);
        it.barrier();
        if (it.localIndex() == 0) {
            out.atomicAdd(0, bins.get(0));
        }
    }

    @DeviceTest
    void aCounterNeedsNoClearing(Device device) {
        IntArray out = IntArray.allocate(device, 1);
        ZeroedLocalArraysTestKernels.histogram(device, Range.ofGroups(GROUPS), out);
        assertEquals(8 * GROUPS, out.get(0));
    }

    @Kernel
    static void everyKind(GroupItem it, int n, LongArray out) {
        ByteArray bytes = it.localBytes(n);
        HalfArray halves = it.localHalves(n + 1).slice(1, n + 1);
        LongArray longs = it.localLongs(41);
        FloatArray floats = it.localFloats(n * it.groupSize());
        StructArray<Wide> wide = it.localStructs(Wide.class, n);
        StructArray<Narrow> narrow = it.localStructs(Narrow.class, n);
        long seen = 0;
        for (int i = it.localIndex(); i < n; i += it.groupSize()) {
            Wide w = wide.get(i);
            Narrow r = narrow.get(i);
            seen |= bytes.get(i) | longs.get(i) | Float.floatToRawIntBits(halves.get(i));
            seen |= Float.floatToRawIntBits(floats.get(floats.length() - 1 - i));
            seen |= w.tag() | w.value() | (w.side() == Side.LEFT ? 0 : 1) | r.first() | r.second() | r.third();
            bytes.set(i, (byte) -1);
            halves.set(i, -1f);
            longs.set(i, -1);
            floats.set(floats.length() - 1 - i, -1f);
            wide.set(i, new Wide((byte) -1, -1, Side.RIGHT));
            narrow.set(i, new Narrow((byte) -1, (byte) -1, (byte) -1));
        }
        out.set(it.groupIndex() * it.groupSize() + it.localIndex(), seen + 1);
    }

    @DeviceTest
    void ofEveryKindAndSizeInAKernelWithNoBarrier(Device device) {
        for (int n : new int[] {0, 5, 41}) {
            LongArray out = LongArray.allocate(device, 60 * 6);
            ZeroedLocalArraysTestKernels.everyKind(device, Range.ofGroups(20, 3).groupSize(3, 2), n, out);
            assertArrayEquals(LongStream.generate(() -> 1).limit(out.length()).toArray(), out.toArray());
        }
    }

    private static int swapIn(GroupItem it, int value) {
        IntArray own = it.localInts(it.groupSize());
        int old = own.get(it.localIndex());
        own.set(it.localIndex(), value);
        return old + own.get(it.localIndex());
    }

    @Kernel(groupSize = 16)
    static void afterSomeHaveLeft(GroupItem it, IntArray out) {
        if (!it.inRange() || it.x() % 3 == 0) {
            return;
        }
        out.set(it.x(), it.x() % 3 == 1 ? swapIn(it, it.x()) : -swapIn(it, it.x()));
    }

    @DeviceTest
    void whereOnlySomeItemsAskForThem(Device device) {
        IntArray out = IntArray.allocate(device, 16 * GROUPS - 5);
        ZeroedLocalArraysTestKernels.afterSomeHaveLeft(device, Range.of(out.length()), out);
        int[] signs = {0, 1, -1};
        assertArrayEquals(
                IntStream.range(0, 16 * GROUPS - 5).map(x -> x * signs[x % 3]).toArray(), out.toArray());
    }

    @Kernel(groupSize = 16)
    static void paddedSum(GroupItem it, IntArray values, IntArray sums) {
        IntArray tile = it.localInts(16);
        if (it.groupIndex() % 2 == 0 || it.localIndex() < 3) {
            tile.set(it.localIndex(), values.get(it.index()));
        }
        it.barrier();
        if (it.localIndex() == 0) {
            int sum = 0;
            for (int i = 0; i < 16; i++) {
                sum += tile.get(i);
            }
            sums.set(it.groupIndex(), sum);
        }
    }

    @DeviceTest
    void whereSomeItemsSkipTheirStore(Device device) {
        IntArray ones = IntArray.allocate(device, 16 * GROUPS);
        ones.fill(1);
        IntArray sums = IntArray.allocate(device, GROUPS);
        ZeroedLocalArraysTestKernels.paddedSum(device, Range.ofGroups(GROUPS), ones, sums);
        assertArrayEquals(
                IntStream.range(0, GROUPS).map(group -> group % 2 == 0 ? 16 : 3).toArray(), sums.toArray());
    }
}
