package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.FloatView1;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Atomics lose no update when every item aims at the same few elements. */
class ContentionTest {
    private static final int GROUP = 128;
    private static final int ITEMS = 160 * GROUP;

    private static void multiplyAtomically(IntView2 cells, int factor) {
        int seen = 1;
        while (!cells.atomicCompareAndSet(1, 2, seen, seen * factor)) {
            seen = cells.atomicAdd(1, 2, 0);
        }
    }

    @Kernel
    static void global32(WorkItem it, IntArray values, IntView2 ints, FloatView1 floats, IntView2 olds) {
        int value = values.get(it.index());
        olds.set(0, it.index(), ints.atomicAdd(0, 0, 1));
        olds.set(1, it.index(), ints.atomicExchange(0, 1, it.x() + 1));
        olds.set(2, it.index(), (int) floats.atomicAdd(0, 1f));
        ints.atomicMin(0, 2, value);
        ints.atomicMax(1, 0, value);
        ints.atomicXor(1, 1, value);
        floats.atomicMin(1, (float) value);
        floats.atomicMax(2, (float) value);
        if (it.x() % 16 == 0) {
            multiplyAtomically(ints, value | 1);
        }
    }

    @DeviceTest
    void intsAndFloatsInGlobalMemory(Device device) {
        int[] values = Ints.random(ITEMS, -1_000_000, 1_000_000);
        IntArray ints = IntArray.of(device, new int[] {0, 0, 0, 0, 0, 1});
        FloatArray floats = FloatArray.allocate(device, 3);
        IntArray olds = IntArray.allocate(device, 3 * ITEMS);
        ContentionTestKernels.global32(
                device,
                Range.of(ITEMS),
                IntArray.of(device, values),
                ints.view(2, 3),
                floats.view(3),
                olds.view(3, ITEMS));

        int least = Arrays.stream(values).min().orElseThrow();
        int most = Arrays.stream(values).max().orElseThrow();
        int xor = Arrays.stream(values).reduce(0, (a, b) -> a ^ b);
        int product =
                IntStream.range(0, ITEMS / 16).map(i -> values[16 * i] | 1).reduce(1, (a, b) -> a * b);
        int lastExchanged = ints.get(1);
        assertArrayEquals(new int[] {ITEMS, lastExchanged, least, most, xor, product}, ints.toArray());
        assertArrayEquals(new float[] {ITEMS, least, most}, floats.toArray());

        int[] old = olds.toArray();
        assertEachOnce(ITEMS, Arrays.stream(old, 0, ITEMS));
        assertEachOnce(ITEMS + 1, IntStream.concat(Arrays.stream(old, ITEMS, 2 * ITEMS), IntStream.of(lastExchanged)));
        assertEachOnce(ITEMS, Arrays.stream(old, 2 * ITEMS, 3 * ITEMS));
    }

    private static void assertEachOnce(int count, IntStream tickets) {
        assertArrayEquals(Ints.iota(count), tickets.sorted().toArray());
    }

    @Kernel(groupSize = GROUP)
    static void local32(GroupItem it, IntArray tickets, FloatArray sums) {
        IntArray next = it.localInts(1);
        FloatArray sum = it.localFloats(1);
        if (it.localIndex() == 0) {
            next.set(0, it.x());
            sum.set(0, 0f);
        }
        it.barrier();
        tickets.set(it.index(), next.atomicAdd(0, 1));
        sum.atomicAdd(0, (float) it.localIndex());
        it.barrier();
        if (it.localIndex() == 0) {
            sums.atomicAdd(0, sum.get(0));
        }
    }

    @DeviceTest
    void intsAndFloatsInLocalMemory(Device device) {
        IntArray tickets = IntArray.allocate(device, ITEMS);
        FloatArray sums = FloatArray.allocate(device, 1);
        ContentionTestKernels.local32(device, Range.of(ITEMS), tickets, sums);
        assertEachOnce(ITEMS, Arrays.stream(tickets.toArray()));
        assertEquals(ITEMS * (GROUP - 1) / 2f, sums.get(0));
    }

    @Kernel(groupSize = GROUP)
    static void longs(GroupItem it, LongArray longs) {
        LongArray local = it.localLongs(1);
        if (it.localIndex() == 0) {
            local.set(0, 0);
        }
        it.barrier();
        local.atomicAdd(0, 0xFFFF_FFFFL); // carries into the upper half
        longs.atomicAdd(0, 0xFFFF_FFFFL);
        longs.atomicMax(1, it.index() << 32);
        longs.atomicOr(2, 1L << it.index());
        it.barrier();
        if (it.localIndex() == 0) {
            longs.atomicAdd(3, local.get(0));
        }
    }

    @DeviceTest
    void longs(Device device) {
        Needs.int64Atomics(device);
        LongArray longs = LongArray.allocate(device, 4);
        ContentionTestKernels.longs(device, Range.of(ITEMS), longs);
        long sum = ITEMS * 0xFFFF_FFFFL;
        assertArrayEquals(new long[] {sum, (ITEMS - 1L) << 32, -1, sum}, longs.toArray());
    }

    @Kernel(groupSize = GROUP)
    static void doubles(GroupItem it, DoubleArray doubles) {
        DoubleArray local = it.localDoubles(1);
        if (it.localIndex() == 0) {
            local.set(0, 0);
        }
        it.barrier();
        local.atomicAdd(0, 0x1p30 + 1);
        doubles.atomicAdd(0, 0x1p30 + 1);
        doubles.atomicMin(1, -0.1 * it.x());
        it.barrier();
        if (it.localIndex() == 0) {
            doubles.atomicAdd(2, local.get(0));
        }
    }

    @DeviceTest
    void doubles(Device device) {
        Needs.fp64(device);
        Needs.int64Atomics(device);
        DoubleArray doubles = DoubleArray.allocate(device, 3);
        ContentionTestKernels.doubles(device, Range.of(ITEMS), doubles);
        double sum = ITEMS * (0x1p30 + 1);
        assertArrayEquals(new double[] {sum, -0.1 * (ITEMS - 1), sum}, doubles.toArray());
    }
}
