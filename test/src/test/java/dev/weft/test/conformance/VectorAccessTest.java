package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.Double2;
import dev.weft.DoubleArray;
import dev.weft.Float4;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.Int4;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Long2;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Loads and stores of 16 bytes. */
class VectorAccessTest {
    @Kernel(groupSize = 4)
    static void reverse(GroupItem it, int pad, IntArray ints, FloatArray floats, LongArray longs) {
        // The odd sizes would knock later arrays off alignment if they could.
        it.localBytes(5).set(it.localIndex(), (byte) 0);
        IntArray stagedInts = it.localInts(16);
        FloatArray stagedFloats = it.localFloats(16 + pad);
        LongArray stagedLongs = it.localLongs(8 + pad);
        long mine = it.localIndex();
        stagedInts.setInt4(4 * mine, ints.getInt4(4 * it.index()));
        stagedFloats.setFloat4(4 * mine, floats.getFloat4(4 * it.index()));
        stagedLongs.setLong2(2 * mine, longs.getLong2(2 * it.index()));
        it.barrier();
        Int4 i = stagedInts.getInt4(4 * (3 - mine));
        Float4 f = stagedFloats.getFloat4(4 * (3 - mine));
        Long2 l = stagedLongs.getLong2(2 * (3 - mine));
        ints.setInt4(4 * it.index(), new Int4(i.w(), i.z(), i.y(), i.x()));
        floats.setFloat4(4 * it.index(), new Float4(f.w(), f.z(), f.y(), stagedFloats.get(4 * (3 - mine))));
        longs.setLong2(2 * it.index(), new Long2(l.y(), l.x()));
    }

    @DeviceTest
    void globalAndLocalArraysAndSlices(Device device) {
        IntArray ints = IntArray.of(device, Ints.iota(48));
        FloatArray floats = FloatArray.of(
                device, Edges.toFloats(IntStream.range(0, 32).asDoubleStream().toArray()));
        LongArray longs =
                LongArray.of(device, LongStream.range(0, 16).map(i -> i << 40).toArray());
        VectorAccessTestKernels.reverse(device, Range.of(8), 1, ints.slice(16, 48), floats, longs);
        assertArrayEquals(Ints.tabulate(48, i -> i < 16 ? i : i ^ 15), ints.toArray());
        assertArrayEquals(
                Edges.toFloats(IntStream.range(0, 32).mapToDouble(i -> i ^ 15).toArray()), floats.toArray());
        assertArrayEquals(LongStream.range(0, 16).map(i -> (i ^ 7) << 40).toArray(), longs.toArray());
    }

    @Kernel
    static void swapLongs(WorkItem it, LongArray data) {
        data.set(1, data.get(1) + 10);
        Long2 pair = data.getLong2(1);
        data.setLong2(1, new Long2(pair.y(), pair.x()));
        data.set(0, data.get(2));
    }

    @DeviceTest
    void alignmentCountsFromTheAllocationAndScalarAccessesStayInOrder(Device device) {
        LongArray data = LongArray.of(device, new long[] {0, 1, 2, 3, 4});
        VectorAccessTestKernels.swapLongs(device, Range.of(1), data.slice(1, 5));
        assertArrayEquals(new long[] {0, 12, 3, 12, 4}, data.toArray());
    }

    @Kernel
    static void swapDoubles(WorkItem it, DoubleArray data) {
        data.set(1, data.get(1) + 10);
        Double2 pair = data.getDouble2(1);
        data.setDouble2(1, new Double2(pair.y(), pair.x()));
        data.set(0, data.get(2));
    }

    @DeviceTest
    void pairsOfDoubles(Device device) {
        Needs.fp64(device);
        DoubleArray data = DoubleArray.of(device, new double[] {0, 1, 2, 3, 4});
        VectorAccessTestKernels.swapDoubles(device, Range.of(1), data.slice(1, 5));
        assertArrayEquals(new double[] {0, 12, 3, 12, 4}, data.toArray());
    }

    @Kernel
    static void move(WorkItem it, long from, long to, FloatArray data) {
        data.setFloat4(to, data.getFloat4(from));
    }

    @DeviceTest
    void bothEndsAndTheAlignmentAreChecked(Device device) {
        FloatArray all = FloatArray.allocate(device, 20);
        all.fill(1f);
        FloatArray data = all.slice(2, 15);
        data.slice(2, 6).fill(7f);
        // The index given, and the one reported: out of range, its last element out of range, and misaligned.
        for (long[] bad :
                new long[][] {{-2, -2}, {14, 14}, {Long.MAX_VALUE - 1, Long.MAX_VALUE - 1}, {10, 13}, {4, 4}}) {
            VectorAccessTestKernels.move(device, Range.of(1), bad[0], 6, data);
            Faults.assertIndex(Faults.next(device, "a load at " + bad[0]), bad[1], 13);
            VectorAccessTestKernels.move(device, Range.of(1), 2, bad[0], data);
            Faults.assertIndex(Faults.next(device, "a store at " + bad[0]), bad[1], 13);
        }
        float[] untouched = new float[20];
        Arrays.fill(untouched, 1f);
        Arrays.fill(untouched, 4, 8, 7f);
        assertArrayEquals(untouched, Faults.remains(all).toArray());
    }
}
