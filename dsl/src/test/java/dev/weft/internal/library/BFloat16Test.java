package dev.weft.internal.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class BFloat16Test {
    @Test
    void knownValuesConvertExactly() {
        assertEquals(1f, BFloat16.toFloat((short) 0x3F80));
        assertEquals(-3.140625f, BFloat16.toFloat((short) 0xC049));
    }

    @Test
    void everyValueRoundTripsAndEveryTieGoesToEven() {
        for (int magnitude = 0; magnitude < 0x7F80; magnitude++) {
            for (int bits : new int[] {magnitude, magnitude | 0x8000}) {
                int tie = (bits << 16) | 0x8000;
                assertEquals((short) bits, BFloat16.fromFloat(BFloat16.toFloat((short) bits)));
                assertEquals((short) bits, narrow(tie - 1));
                assertEquals((short) (bits + (bits & 1)), narrow(tie));
                assertEquals((short) (bits + 1), narrow(tie + 1));
            }
        }
    }

    @Test
    void infinityAndNaNKeepTheirKind() {
        assertEquals(Float.NEGATIVE_INFINITY, BFloat16.toFloat(narrow(0xFF80_0000)));
        for (int nan : new int[] {0x7F80_0001, 0x7FC0_0000, 0x7FFF_FFFF, 0xFFFF_FFFF}) {
            assertEquals(Float.NaN, BFloat16.toFloat(narrow(nan)));
        }
    }

    private static short narrow(int floatBits) {
        return BFloat16.fromFloat(Float.intBitsToFloat(floatBits));
    }
}
