package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.BFloat16Array;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** Binary16 and bfloat16 storage: every value loads exactly, and stores round to the nearest, ties to even. */
class HalfTypesTest {
    private static final int PATTERNS = 1 << 16;

    private static float bfloat16ToFloat(int pattern) {
        return Float.intBitsToFloat(pattern << 16);
    }

    @Kernel
    static void load(WorkItem it, HalfArray halves, BFloat16Array bfloats, FloatView2 out) {
        out.set(it.index(), 0, halves.get(it.index()));
        out.set(it.index(), 1, bfloats.get(it.index()));
    }

    @DeviceTest
    void everyPatternLoads(Device device) {
        short[] patterns = new short[PATTERNS];
        float[] expected = new float[2 * PATTERNS];
        for (int i = 0; i < PATTERNS; i++) {
            patterns[i] = (short) i;
            expected[2 * i] = Float.float16ToFloat((short) i);
            expected[2 * i + 1] = bfloat16ToFloat(i);
        }
        HalfArray halves = HalfArray.allocate(device, PATTERNS);
        BFloat16Array bfloats = BFloat16Array.allocate(device, PATTERNS);
        halves.copyFrom(MemorySegment.ofArray(patterns));
        bfloats.copyFrom(MemorySegment.ofArray(patterns));
        FloatArray out = FloatArray.allocate(device, expected.length);
        HalfTypesTestKernels.load(device, Range.of(PATTERNS), halves, bfloats, out.view(PATTERNS, 2));
        assertArrayEquals(expected, out.toArray());
    }

    @Kernel
    static void store(WorkItem it, IntArray floatBits, HalfArray halves, BFloat16Array bfloats) {
        float value = Float.intBitsToFloat(floatBits.get(it.index()));
        halves.set(it.index(), value);
        bfloats.set(it.index(), value);
    }

    /** Of the two neighbours, the nearer, or else the even one. The lower half of the bits is the distance. */
    private static float roundToBFloat16(int floatBits) {
        if (Float.isNaN(Float.intBitsToFloat(floatBits))) {
            return Float.NaN;
        }
        int below = floatBits >>> 16;
        return bfloat16ToFloat((int) Math.rint(below + (floatBits & 0xFFFF) / 65_536.0));
    }

    @DeviceTest
    void storesRoundAroundEveryKindOfTie(Device device) {
        // Every sign and exponent, with significands that put a tie at each bit.
        int[] inputs = IntStream.range(0, 512)
                .flatMap(top -> IntStream.rangeClosed(0, 23)
                        .flatMap(bit -> IntStream.of(1 << bit, 3 << bit, -1 << bit))
                        .map(significand -> top << 23 | (significand & 0x7F_FFFF)))
                .flatMap(tie -> IntStream.of(tie - 1, tie, tie + 1))
                .distinct()
                .toArray();
        HalfArray halves = HalfArray.allocate(device, inputs.length);
        BFloat16Array bfloats = BFloat16Array.allocate(device, inputs.length);
        HalfTypesTestKernels.store(device, Range.of(inputs.length), IntArray.of(device, inputs), halves, bfloats);

        float[] givenHalves = halves.toArray();
        float[] givenBFloats = bfloats.toArray();
        for (int i = 0; i < inputs.length; i++) {
            float value = Float.intBitsToFloat(inputs[i]);
            assertEquals(Float.float16ToFloat(Float.floatToFloat16(value)), givenHalves[i], () -> "half of " + value);
            assertEquals(roundToBFloat16(inputs[i]), givenBFloats[i], () -> "bfloat16 of " + value);
        }
    }
}
