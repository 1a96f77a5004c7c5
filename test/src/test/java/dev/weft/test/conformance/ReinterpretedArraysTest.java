package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.IntView1;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.ShortArray;
import dev.weft.ShortView2;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** One array's memory, read and written as another type. */
class ReinterpretedArraysTest {
    private static ByteBuffer randomBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    @DeviceTest
    void onTheHost(Device device) {
        ByteArray bytes = ByteArray.allocate(device, 17);
        IntArray ints = bytes.slice(4, 16).asInts();
        ints.copyFrom(new int[] {0x04030201, 0, -1});
        ints.asFloats().slice(1, 2).fill(1f);
        ints.asHalves().set(5, -2f);
        ints.atomicAdd(0, 0x100);
        assertArrayEquals(new byte[] {0, 0, 0, 0, 1, 3, 3, 4, 0, 0, -128, 63, -1, -1, 0, -64, 0}, bytes.toArray());
        assertEquals(0xC000FFFF3F800000L, ints.slice(1, 3).asLongs().get(0));
        assertEquals(1, ints.offset());
        assertTrue(ints.overlaps(bytes.slice(15, 17)));
        assertFalse(ints.overlaps(bytes.slice(1, 4)));
        ints.slice(1, 3).copyFrom(bytes.slice(4, 12).asInts());
        assertArrayEquals(new int[] {0x04030301, 0x04030301, 0x3F800000}, ints.toArray());

        assertThrows(IllegalArgumentException.class, bytes::asShorts);
        assertThrows(IllegalArgumentException.class, () -> bytes.slice(2, 6).asInts());
        ints.close();
        assertEquals(1, bytes.get(4));
        ShortArray shorts = bytes.slice(0, 2).asShorts();
        bytes.close();
        assertThrows(IllegalStateException.class, shorts::toArray);
    }

    /** A block has a half for its scale, two spare bytes, and eight weights of four bits. */
    private static float weight(HalfArray scales, IntArray words, long index) {
        return scales.get(index / 8 * 4) * ((words.get(index / 8 * 2 + 1) >> (int) (index % 8 * 4) & 15) - 8);
    }

    @Kernel
    static void dequantise(WorkItem it, ByteArray blocks, HalfArray scales, IntArray words, FloatView2 out) {
        out.set(0, it.index(), weight(blocks.asHalves(), blocks.asInts(), it.index()));
        out.set(1, it.index(), weight(scales, words, it.index()));
    }

    @DeviceTest
    void quantisedWeightsInTheKernelOrBeforeIt(Device device) {
        ByteBuffer file = randomBytes(20 + 8 * 32);
        ByteArray blocks = ByteArray.of(device, file.duplicate()).slice(20, file.capacity());
        FloatArray out = FloatArray.allocate(device, 2 * 256);
        ReinterpretedArraysTestKernels.dequantise(
                device, Range.of(256), blocks, blocks.asHalves(), blocks.asInts(), out.view(2, 256));
        float[] expected = new float[2 * 256];
        for (int i = 0; i < expected.length; i++) {
            int block = 20 + i % 256 / 8 * 8;
            expected[i] =
                    Float.float16ToFloat(file.getShort(block)) * ((file.getInt(block + 4) >> (i % 8 * 4) & 15) - 8);
        }
        assertArrayEquals(expected, out.toArray());
    }

    @Kernel
    static void everyWidth(WorkItem it, int skip, ShortArray shorts, LongArray out) {
        LongArray longs = shorts.slice(skip, skip + 16).asLongs();
        long i = it.index();
        out.set(5 * i, longs.get(i));
        out.set(5 * i + 1, longs.asBytes().get(8 * i + 3));
        out.set(5 * i + 2, longs.asInts().get(2 * i + 1));
        out.set(5 * i + 3, longs.asBytes().slice(6, 30).asShorts().get(3 * i));
        out.set(5 * i + 4, longs.asInts().getInt4(i / 2 * 4).z());
    }

    /** What counts is the place in the allocation, not in the argument. */
    @DeviceTest
    void anArgumentNeedNotBeAlignedIfItsSliceIs(Device device) {
        ByteBuffer data = randomBytes(64);
        ShortArray shorts = ShortArray.allocate(device, 32);
        shorts.copyFrom(data.duplicate().order(ByteOrder.LITTLE_ENDIAN));
        LongArray out = LongArray.allocate(device, 20);
        long[] expected = new long[20];
        for (int i = 0; i < 4; i++) {
            int at = 16 + 8 * i;
            long[] five = {
                data.getLong(at),
                data.get(at + 3),
                data.getInt(at + 4),
                data.getShort(22 + 6 * i),
                data.getInt(24 + i / 2 * 16)
            };
            System.arraycopy(five, 0, expected, 5 * i, 5);
        }
        for (int start = 0; start <= 8; start++) {
            ReinterpretedArraysTestKernels.everyWidth(device, Range.of(4), 8 - start, shorts.slice(start, 32), out);
            assertArrayEquals(expected, out.toArray(), "from " + start);
        }
        ReinterpretedArraysTestKernels.everyWidth(device, Range.of(4), 4, shorts.slice(1, 32), out);
        assertTrue(Faults.next(device, "misaligned").getMessage().endsWith("multiples of 8 bytes"));
        ReinterpretedArraysTestKernels.everyWidth(device, Range.of(5), 0, shorts, LongArray.allocate(device, 25));
        Faults.assertIndex(Faults.next(device, "a fifth long"), 4, 4);
    }

    @Kernel
    static void inTurn(WorkItem it, int rounds, FloatArray floats, IntArray out) {
        long i = it.index();
        int sum = 0;
        for (int round = 0; round < rounds; round++) {
            floats.set(i, 1f + round);
            sum += floats.asShorts().get(2 * i + 1);
            floats.asShorts().set(2 * i + 1, (short) 0x4100);
            sum += (int) floats.get(i);
            floats.asInts().set(i, floats.asInts().get(i) + 0x800000);
            floats.asBytes().set(4 * i + 2, (byte) (floats.asBytes().get(4 * i + 2) + 8));
            sum += (int) floats.get(i);
        }
        out.set(i, sum);
    }

    @DeviceTest
    void accessesOfDifferentTypesStayInOrder(Device device) {
        FloatArray floats = FloatArray.allocate(device, 64);
        IntArray out = IntArray.allocate(device, 64);
        ReinterpretedArraysTestKernels.inTurn(device, Range.of(64), 2, floats, out);
        assertArrayEquals(Ints.repeat(0x3F80 + 0x4000 + 2 * (8 + 17), 64), out.toArray());
        assertEquals(17f, floats.get(63));
    }

    @Kernel(groupSize = 16)
    static void pack(GroupItem it, boolean direct, IntArray plain, LongArray out) {
        IntArray tile = it.localInts(8);
        ByteArray spare = it.localBytes(16);
        tile.asBytes().set(it.localIndex(), (byte) (it.index() + 1));
        spare.set(it.localIndex(), (byte) 1);
        it.barrier();
        IntArray either = direct ? plain : spare.asInts();
        int own = it.localIndex();
        out.asShorts().set(it.index(), (short) (tile.asShorts().get(own) + either.get(own % 4)));
    }

    @DeviceTest
    void itemsShareAnElementOfALocalOrGlobalArray(Device device) {
        IntArray plain = IntArray.of(device, Ints.repeat(5, 4));
        LongArray out = LongArray.allocate(device, 8);
        for (boolean direct : new boolean[] {true, false}) {
            ReinterpretedArraysTestKernels.pack(device, Range.of(32), direct, plain, out);
            short[] shorts = out.asShorts().toArray();
            assertArrayEquals(
                    Ints.tabulate(
                            32,
                            i -> (direct ? 5 : 0x101)
                                    + (i % 16 < 8 ? 0x101 * (i / 16 * 16 + i % 16 * 2 + 1) + 0x100 : 0)),
                    Ints.tabulate(32, i -> shorts[i]));
        }
    }

    @Kernel(groupSize = 4)
    static void steered(GroupItem it, int skip, ByteArray counts, IntArray out) {
        // No launch can rule this out, so the loop must be safe for an item that has faulted.
        assert out.get(it.index()) >= 0;
        for (int round = 0; round < counts.slice(skip, skip + 8).asInts().get(it.groupIndex()); round++) {
            it.barrier();
            out.set(it.index(), round + 1);
        }
    }

    @DeviceTest
    void oneSteersBarriersEvenAfterAFault(Device device) {
        ByteArray counts = IntArray.of(device, new int[] {9, 2, 3}).asBytes().slice(1, 12);
        IntArray out = IntArray.allocate(device, 8);
        ReinterpretedArraysTestKernels.steered(device, Range.of(8), 3, counts, out);
        assertArrayEquals(Ints.tabulate(8, i -> 2 + i / 4), out.toArray());
        ReinterpretedArraysTestKernels.steered(device, Range.of(8), 2, counts, out);
        assertTrue(Faults.next(device, "misaligned").getMessage().endsWith("multiples of 4 bytes"));
    }

    @Kernel
    static void number(WorkItem it, ShortView2 out) {
        out.set(it.y(), it.x(), (short) (0x0101 * (it.index() + 1)));
    }

    @DeviceTest
    void aViewOfAnotherTypeIsWrittenAroundItsGaps(Device device) {
        ByteArray bytes = ByteArray.allocate(device, 32);
        ShortView2 grid = bytes.slice(20, 32).asShorts().view(2, 3);
        ReinterpretedArraysTestKernels.number(device, Range.of(2, 2), grid.slice(1, 2, -1, -2));
        assertArrayEquals(
                new byte[] {2, 2, 0, 0, 1, 1, 4, 4, 0, 0, 3, 3},
                bytes.slice(20, 32).toArray());
        ReinterpretedArraysTestKernels.number(
                device, Range.of(2, 2), grid.slice(0, 1, -1, -1).slice(1, 1, 3, 1));
        assertArrayEquals(
                new byte[] {2, 2, 3, 3, 4, 4, 4, 4, 1, 1, 2, 2},
                bytes.slice(20, 32).toArray());
    }

    @Kernel
    static void count(WorkItem it, ByteArray bytes, IntView1 total, IntArray same) {
        total.atomicAdd(0, bytes.get(it.index()));
        same.atomicAdd(1, 1000);
    }

    @DeviceTest
    void argumentsOfOtherTypesMayShareAnAllocationButNotWhatIsWritten(Device device) {
        ByteArray all = ByteArray.allocate(device, 40);
        all.slice(0, 28).fill((byte) 3);
        IntArray ints = all.slice(28, 40).asInts();
        IntView1 backwards = ints.view(3).slice(0, 1, -1, -1);
        ReinterpretedArraysTestKernels.count(device, Range.of(28), all.slice(0, 28), backwards, ints);
        assertArrayEquals(new int[] {0, 28 * 1003, 0}, ints.toArray());
        assertEquals(3, all.get(27));

        String refusal = assertThrows(
                        IllegalArgumentException.class,
                        () -> ReinterpretedArraysTestKernels.count(
                                device, Range.of(28), all.slice(0, 29), backwards, ints))
                .getMessage();
        assertTrue(refusal.contains("total is written, so it may not overlap bytes"), refusal);

        ReinterpretedArraysTestKernels.count(device, Range.of(29), all.slice(0, 28), backwards, ints);
        Faults.next(device, "a byte too many");
        assertEquals(3, all.get(27));
        assertThrows(KernelException.class, () -> all.get(28));
    }
}
