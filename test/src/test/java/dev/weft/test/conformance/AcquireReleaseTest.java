package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;

/** Ordering across groups: plain data, published by a flag. */
class AcquireReleaseTest {
    private static final int GROUP = 64;
    private static final int GROUPS = 300;
    private static final int HAS_TOTAL = 1;
    private static final int HAS_PREFIX = 2;

    /** Sums the tiles before this one, stopping at the nearest that knows its own prefix. */
    private static int lookBack(int tile, IntArray states, IntArray totals, IntArray prefixes) {
        int sum = 0;
        for (int other = tile - 1; other >= 0; other--) {
            int state;
            do {
                state = states.getAcquire(other);
            } while (state == 0);
            if (state == HAS_PREFIX) {
                return sum + prefixes.get(other);
            }
            sum += totals.get(other);
        }
        return sum;
    }

    /** Tiles go out in the order in which groups start, so a group waits only for groups that are running. */
    @Kernel(groupSize = GROUP)
    static void scan(GroupItem it, IntArray data, IntArray next, IntArray states, IntArray totals, IntArray prefixes) {
        boolean last = it.localIndex() == GROUP - 1;
        int tile = it.broadcast(last ? next.atomicAdd(0, 1) : 0, GROUP - 1);
        int i = tile * GROUP + it.localIndex();
        int within = it.inclusiveScanInt(data.get(i), Integer::sum);
        int before = 0;
        if (last) {
            totals.set(tile, within);
            states.setRelease(tile, HAS_TOTAL);
            before = lookBack(tile, states, totals, prefixes);
            prefixes.set(tile, before + within);
            states.setRelease(tile, HAS_PREFIX);
        }
        data.set(i, it.broadcast(before, GROUP - 1) + within);
    }

    @DeviceTest
    void aSinglePassScan(Device device) {
        Needs.progress(device);
        int[] expected = Ints.random(GROUPS * GROUP, -1000, 1000);
        IntArray data = IntArray.of(device, expected);
        AcquireReleaseTestKernels.scan(
                device,
                Range.ofGroups(GROUPS),
                data,
                IntArray.allocate(device, 1),
                IntArray.allocate(device, GROUPS),
                IntArray.allocate(device, GROUPS),
                IntArray.allocate(device, GROUPS));
        Arrays.parallelPrefix(expected, Integer::sum);
        assertArrayEquals(expected, data.toArray());
    }

    /** Nobody waits here: whichever group finishes last adds up what the others left. */
    @Kernel(groupSize = GROUP)
    static void lastGroupSums(GroupItem it, IntArray data, IntArray partials, IntArray finished, IntArray total) {
        int partial = it.reduceInt(data.get(it.index()), Integer::sum);
        if (it.localIndex() == 0) {
            partials.set(it.groupIndex(), partial);
            it.fence();
            if (finished.atomicAdd(0, 1) == it.groupCount() - 1) {
                it.fence();
                int sum = 0;
                for (long group = 0; group < it.groupCount(); group++) {
                    sum += partials.get(group);
                }
                total.set(0, sum);
            }
        }
    }

    @DeviceTest
    void fencesOrderPlainAccessesAroundAnAtomic(Device device) {
        int[] values = Ints.random(GROUPS * GROUP, 1, 1000);
        IntArray total = IntArray.allocate(device, 1);
        AcquireReleaseTestKernels.lastGroupSums(
                device,
                Range.ofGroups(GROUPS),
                IntArray.of(device, values),
                IntArray.allocate(device, GROUPS),
                IntArray.allocate(device, 1),
                total);
        assertEquals(Arrays.stream(values).sum(), total.get(0));
    }

    @Kernel(groupSize = 1)
    static void narrowTypes(GroupItem it, FloatArray floats) {
        IntArray local = it.localInts(1);
        local.setRelease(0, 2);
        floats.setRelease(local.getAcquire(0), floats.getAcquire(0));
    }

    @DeviceTest
    void floatsAndLocalIntsCanBeAcquiredAndReleased(Device device) {
        FloatArray floats = FloatArray.of(device, new float[] {Float.MIN_VALUE, 0, 0});
        AcquireReleaseTestKernels.narrowTypes(device, Range.of(1), floats);
        assertArrayEquals(new float[] {Float.MIN_VALUE, 0, Float.MIN_VALUE}, floats.toArray());
    }

    @Kernel
    static void longs(WorkItem it, LongArray longs) {
        longs.setRelease(1, longs.getAcquire(0) * 3);
    }

    @DeviceTest
    void longsCanBeAcquiredAndReleased(Device device) {
        Needs.int64Atomics(device);
        LongArray longs = LongArray.of(device, new long[] {-1L << 40, 0});
        AcquireReleaseTestKernels.longs(device, Range.of(1), longs);
        assertEquals(-3L << 40, longs.get(1));
    }

    @Kernel
    static void doubles(WorkItem it, DoubleArray doubles) {
        doubles.setRelease(1, doubles.getAcquire(0) * 3);
    }

    @DeviceTest
    void doublesCanBeAcquiredAndReleased(Device device) {
        Needs.fp64(device);
        Needs.int64Atomics(device);
        DoubleArray doubles = DoubleArray.of(device, new double[] {0.1, 0});
        AcquireReleaseTestKernels.doubles(device, Range.of(1), doubles);
        assertEquals(0.1 * 3, doubles.get(1));
    }
}
