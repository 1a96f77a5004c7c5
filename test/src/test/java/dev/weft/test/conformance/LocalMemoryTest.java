package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.DoubleView2;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.LongView2;
import dev.weft.Range;
import dev.weft.ShortArray;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Arrays that a group shares. */
class LocalMemoryTest {
    private static final int ODD = 13;

    @Kernel(groupSize = ODD)
    static void everyType(GroupItem it, LongView2 out) {
        ByteArray bytes = it.localBytes(ODD);
        LongArray longs = it.localLongs(ODD);
        ShortArray shorts = it.localShorts(ODD);
        IntArray ints = it.localInts(ODD);
        HalfArray halves = it.localHalves(ODD);
        FloatArray floats = it.localFloats(ODD);
        BFloat16Array bfloats = it.localBFloat16s(ODD);
        int mine = it.localIndex();
        bytes.set(mine, (byte) -it.x());
        longs.set(mine, (long) it.x() << 40);
        shorts.set(mine, (short) (-300 * it.x()));
        ints.set(mine, ~it.x());
        halves.set(mine, 2 * it.x() + 2049f);
        floats.set(mine, it.x() * 0.25f);
        bfloats.set(mine, (float) it.x());
        it.barrier();
        int next = (mine + 1) % ODD;
        out.set(it.index(), 0, bytes.get(next));
        out.set(it.index(), 1, longs.get(next));
        out.set(it.index(), 2, shorts.get(next));
        out.set(it.index(), 3, ints.get(next));
        out.set(it.index(), 4, (long) halves.get(next));
        out.set(it.index(), 5, (long) (4 * floats.get(next)));
        out.set(it.index(), 6, (long) bfloats.get(next));
    }

    @DeviceTest
    void arraysOfEveryTypeAreDistinct(Device device) {
        LongArray out = LongArray.allocate(device, 5 * ODD * 7);
        LocalMemoryTestKernels.everyType(device, Range.ofGroups(5), out.view(5 * ODD, 7));
        Rows.assertEach(out, 7, "the next item's values", i -> {
            int x = i / ODD * ODD + (i + 1) % ODD;
            return new long[] {-x, (long) x << 40, -300L * x, ~x, 2048 + (x + 1) / 2 * 4, x, x};
        });
    }

    @Kernel(groupSize = 8)
    static void reverseLongs(GroupItem it, LongArray data) {
        LongView2 staged = it.localLongs(8).view(2, 4);
        staged.set(it.localX() / 4, it.localX() % 4, data.get(it.index()));
        it.barrier();
        data.set(it.index(), staged.transposed().get(3 - it.localX() % 4, 1 - it.localX() / 4));
    }

    @DeviceTest
    void longsThroughAView(Device device) {
        LongArray data = LongArray.of(device, new long[] {1, 2, 3, 4, 5, 6, 7, 8});
        LocalMemoryTestKernels.reverseLongs(device, Range.of(8), data);
        assertArrayEquals(new long[] {8, 7, 6, 5, 4, 3, 2, 1}, data.toArray());
    }

    @Kernel(groupSize = 8)
    static void reverseDoubles(GroupItem it, DoubleArray data) {
        DoubleView2 staged = it.localDoubles(8).view(2, 4);
        staged.set(it.localX() / 4, it.localX() % 4, data.get(it.index()));
        it.barrier();
        data.set(it.index(), staged.transposed().get(3 - it.localX() % 4, 1 - it.localX() / 4));
    }

    @DeviceTest
    void doublesThroughAView(Device device) {
        Needs.fp64(device);
        DoubleArray data = DoubleArray.of(device, new double[] {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8});
        LocalMemoryTestKernels.reverseDoubles(device, Range.of(8), data);
        assertArrayEquals(new double[] {0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1}, data.toArray());
    }

    /** Each call makes an array of its own. */
    private static IntArray filled(GroupItem it, int length, int start) {
        IntArray array = it.localInts(length);
        for (int i = it.localIndex(); i < length; i += it.groupSize()) {
            array.set(i, start + i);
        }
        return array;
    }

    private static long total(IntArray array) {
        long sum = 0;
        for (long i = 0; i < array.length(); i++) {
            sum += array.get(i);
        }
        return sum;
    }

    @Kernel
    static void sizedAtLaunch(GroupItem it, int perItem, int extra, LongView2 out) {
        int length = perItem * it.groupSize() + 1;
        IntArray first = filled(it, length, 0);
        IntArray second = filled(it, extra, 1000);
        IntArray third = filled(it, it.subGroup().count() * it.subGroup().size(), 0);
        it.barrier();
        out.set(it.index(), 0, total(first));
        out.set(it.index(), 1, total(second));
        out.set(it.index(), 2, bits(third.length() >= it.groupSize() && third.get(it.localIndex()) == it.localIndex()));
    }

    @DeviceTest
    void lengthsMayDependOnArgumentsAndTheGroup(Device device) {
        for (int[] sizes : new int[][] {{3, 5, 20}, {40, 0, 20}, {0, 7, 33}}) {
            int items = 2 * sizes[2];
            LongArray out = LongArray.allocate(device, items * 3L);
            Range range = Range.ofGroups(2).groupSize(sizes[2]);
            LocalMemoryTestKernels.sizedAtLaunch(device, range, sizes[0], sizes[1], out.view(items, 3));
            long first = LongStream.rangeClosed(0, (long) sizes[0] * sizes[2]).sum();
            long second = LongStream.range(1000, 1000 + sizes[1]).sum();
            Rows.assertEach(out, 3, Arrays.toString(sizes), i -> new long[] {first, second, 1});
        }
    }

    @DeviceTest
    void aNegativeOrExcessiveLengthIsRefused(Device device) {
        LongView2 out = LongArray.allocate(device, 3).view(1, 3);
        Range range = Range.of(1).groupSize(1);
        int tooMany = (int) (device.info().localMemoryBytes() / Integer.BYTES + 1);
        for (int extra : new int[] {-1, tooMany}) {
            assertThrows(
                    IllegalArgumentException.class,
                    () -> LocalMemoryTestKernels.sizedAtLaunch(device, range, 1, extra, out));
        }
    }
}
