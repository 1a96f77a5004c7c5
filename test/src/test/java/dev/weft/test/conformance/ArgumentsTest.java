package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.ShortArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;

/** Scalars and arrays of every type reach the kernel intact, and arrays may alias. */
class ArgumentsTest {
    @Kernel
    static void scalars(WorkItem it, boolean z, byte b, long j, short s, char c, float f, int i, LongArray out) {
        out.set(0, bits(z));
        out.set(1, b);
        out.set(2, j);
        out.set(3, s);
        out.set(4, c);
        out.set(5, bits(f));
        i += it.x() + 1; // a parameter is the item's own variable
        out.set(6, i);
    }

    @DeviceTest
    void scalarsOfEveryType(Device device) {
        LongArray out = LongArray.allocate(device, 7);
        for (long j : Edges.longs()) {
            float f = Float.intBitsToFloat((int) j);
            ArgumentsTestKernels.scalars(device, Range.of(1), j < 0, (byte) j, j, (short) j, (char) j, f, (int) j, out);
            long[] expected = {bits(j < 0), (byte) j, j, (short) j, (char) j, bits(f), (int) j + 1};
            assertArrayEquals(expected, out.toArray());
        }
    }

    @Kernel
    static void ownParameter(WorkItem it, int start, IntArray out) {
        start += it.x();
        out.set(it.index(), start);
    }

    @DeviceTest
    void assigningAParameterAffectsNoOtherItem(Device device) {
        IntArray out = IntArray.allocate(device, 1000);
        ArgumentsTestKernels.ownParameter(device, Range.over(out), 5, out);
        assertArrayEquals(Ints.tabulate(1000, i -> i + 5), out.toArray());
    }

    @Kernel
    static void doubles(WorkItem it, int before, double value, DoubleArray out) {
        out.set(0, value);
        out.set(1, out.get(0) * before);
    }

    @DeviceTest
    void doubles(Device device) {
        Needs.fp64(device);
        DoubleArray out = DoubleArray.allocate(device, 2);
        for (double value : Edges.doubles()) {
            ArgumentsTestKernels.doubles(device, Range.of(1), -1, value, out);
            assertArrayEquals(new double[] {value, -value}, out.toArray());
        }
    }

    @Kernel
    static void narrowStores(WorkItem it, ByteArray bytes, ShortArray shorts) {
        long i = it.index();
        if (i % 3 != 0) {
            bytes.set(i, (byte) (bytes.get(i) >> 1));
            shorts.set(i, (short) (shorts.get(i) >> 1));
        }
    }

    @DeviceTest
    void narrowElementsAreSignedAndSpareTheirNeighbours(Device device) {
        ByteArray bytes = ByteArray.allocate(device, 101);
        ShortArray shorts = ShortArray.allocate(device, 101);
        bytes.fill((byte) -100);
        shorts.fill((short) -30_000);
        ArgumentsTestKernels.narrowStores(device, Range.of(101), bytes, shorts);
        byte[] givenBytes = bytes.toArray();
        short[] givenShorts = shorts.toArray();
        for (int i = 0; i < 101; i++) {
            assertEquals(i % 3 == 0 ? -100 : -50, givenBytes[i]);
            assertEquals(i % 3 == 0 ? -30_000 : -15_000, givenShorts[i]);
        }
    }

    @Kernel
    static void storeThenLoad(WorkItem it, IntArray in, IntArray out) {
        long i = it.index();
        int before = in.get(i);
        out.set(i, before + 1);
        out.set(i, in.get(i) * 100 + before);
    }

    @DeviceTest
    void oneArrayMayBeInputAndOutput(Device device) {
        IntArray both = IntArray.of(device, Ints.iota(70));
        ArgumentsTestKernels.storeThenLoad(device, Range.of(70), both, both);
        assertArrayEquals(Ints.tabulate(70, i -> (i + 1) * 100 + i), both.toArray());
    }

    @Kernel
    static void copyInOrder(WorkItem it, IntArray from, IntArray to) {
        for (long i = 0; i < from.length(); i++) {
            to.set(i, from.get(i) + 1);
        }
    }

    @DeviceTest
    void slicesMayOverlap(Device device) {
        IntArray data = IntArray.allocate(device, 200);
        ArgumentsTestKernels.copyInOrder(device, Range.of(1), data.slice(0, 199), data.slice(1, 200));
        assertArrayEquals(Ints.iota(200), data.toArray());
    }
}
