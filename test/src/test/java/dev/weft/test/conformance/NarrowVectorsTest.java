package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.BFloat16Array;
import dev.weft.Byte16;
import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.Float8;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.Short8;
import dev.weft.ShortArray;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Random;
import java.util.stream.IntStream;

/** Loads and stores of 16 bytes, in arrays whose elements have one or two. */
class NarrowVectorsTest {
    @Kernel(groupSize = 2)
    static void reverse(GroupItem it, ByteArray bytes, ShortArray shorts) {
        ByteArray staged = it.localBytes(32);
        staged.setByte16(16L * it.localIndex(), bytes.getByte16(16 * it.index()));
        it.barrier();
        Byte16 other = staged.getByte16(16L - 16L * it.localIndex());
        byte[] lanes = new byte[16];
        for (@Unroll int i = 0; i < 16; i++) {
            lanes[i] = (byte) (other.get(15 - i) >> 1);
        }
        bytes.setByte16(16 * it.index(), Byte16.of(lanes));
        Short8 s = shorts.getShort8(8 * it.index());
        shorts.setShort8(8 * it.index(), new Short8(s.s7(), s.s6(), s.s5(), s.s4(), s.s3(), s.s2(), s.s1(), (short)
                (s.s0() >> 4)));
    }

    @DeviceTest
    void bytesAndShortsKeepTheirSigns(Device device) {
        byte[] bytes = new byte[80];
        short[] shorts = new short[32];
        Random random = new Random(1);
        random.nextBytes(bytes);
        IntStream.range(0, 32).forEach(i -> shorts[i] = (short) random.nextInt());
        ByteArray b = ByteArray.of(device, bytes);
        ShortArray s = ShortArray.of(device, shorts);
        NarrowVectorsTestKernels.reverse(device, Range.of(4), b.slice(16, 80), s);
        byte[] newBytes = b.toArray();
        short[] newShorts = s.toArray();
        assertArrayEquals(
                Ints.tabulate(80, i -> i < 16 ? bytes[i] : bytes[16 + ((i - 16) ^ 31)] >> 1),
                Ints.tabulate(80, i -> newBytes[i]));
        assertArrayEquals(
                Ints.tabulate(32, i -> shorts[i ^ 7] >> (i % 8 == 7 ? 4 : 0)), Ints.tabulate(32, i -> newShorts[i]));
        assertEquals(bytes[15], b.getByte16(0).s15());
    }

    private static Float8 scaled(Float8 v, float by) {
        float[] lanes = new float[8];
        for (@Unroll int i = 0; i < 8; i++) {
            lanes[i] = v.get(i) * by;
        }
        return Float8.of(lanes);
    }

    @Kernel
    static void exchange(WorkItem it, long at, HalfArray halves, BFloat16Array bfloats) {
        Float8 saved = halves.getFloat8(at);
        halves.setFloat8(at, scaled(bfloats.getFloat8(0), 1.1f));
        bfloats.setFloat8(0, scaled(saved, 1.1f));
    }

    @DeviceTest
    void halvesAndBfloatsAreConvertedAsSingleElementsAre(Device device) {
        float[] values = {1, -2.5f, 0x1p-24f, 60000, -0f, Float.NEGATIVE_INFINITY, 0.3f, 1000};
        HalfArray halves = HalfArray.of(device, values);
        BFloat16Array bfloats = BFloat16Array.of(device, values);
        HalfArray expectedHalves = HalfArray.allocate(device, 8);
        BFloat16Array expectedBfloats = BFloat16Array.allocate(device, 8);
        for (int i = 0; i < 8; i++) {
            expectedHalves.set(i, bfloats.get(i) * 1.1f);
            expectedBfloats.set(i, halves.get(i) * 1.1f);
        }
        NarrowVectorsTestKernels.exchange(device, Range.of(1), 0, halves, bfloats);
        assertArrayEquals(expectedHalves.toArray(), halves.toArray());
        assertArrayEquals(expectedBfloats.toArray(), bfloats.toArray());
    }

    @DeviceTest
    void misalignedAndOverlongAccessesFault(Device device) {
        HalfArray halves = HalfArray.allocate(device, 23);
        BFloat16Array bfloats = BFloat16Array.allocate(device, 8);
        NarrowVectorsTestKernels.exchange(device, Range.of(1), 8, halves.slice(4, 23), bfloats);
        assertTrue(Faults.next(device, "misaligned").getMessage().contains("at index 8 is misaligned"));
        NarrowVectorsTestKernels.exchange(device, Range.of(1), 16, halves, bfloats);
        Faults.assertIndex(Faults.next(device, "overlong"), 23, 23);
        assertThrows(IllegalArgumentException.class, () -> halves.getFloat8(4));
        assertThrows(
                IndexOutOfBoundsException.class, () -> Float8.of(new float[8]).get(8));
    }
}
