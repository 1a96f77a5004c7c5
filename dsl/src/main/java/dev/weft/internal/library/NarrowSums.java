package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** Sums that are to be stored in 16 bits. */
@DeviceCode
public final class NarrowSums {
    private NarrowSums() {}

    /**
     * The sum, rounded to the neighbour whose last bit is set unless it is exact. Rounding that to fewer bits gives what
     * rounding the exact sum would, whereas {@code a + b} may land on a tie that the exact sum is not.
     */
    public static float roundedToOdd(float a, float b) {
        float sum = a + b;
        float lost = Math.abs(a) >= Math.abs(b) ? b - (sum - a) : a - (sum - b);
        int bits = Float.floatToRawIntBits(sum);
        int truncated = (lost < 0) == (sum < 0) ? bits : bits - 1;
        return lost == 0 || !Float.isFinite(sum) ? sum : Float.intBitsToFloat(truncated | 1);
    }
}
