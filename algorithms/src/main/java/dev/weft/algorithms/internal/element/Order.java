package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;

/** Integers that are ordered as {@code Arrays.sort} orders values: -0 before 0, and every NaN equal and last. */
@DeviceCode
public final class Order {
    public static final int DIGIT_BITS = 8;
    public static final int DIGITS = 1 << DIGIT_BITS;

    private Order() {}

    public static int key(int value) {
        return value;
    }

    public static long key(long value) {
        return value;
    }

    public static int key(float value) {
        int bits = Float.floatToRawIntBits(value);
        return Float.isNaN(value) ? Integer.MAX_VALUE : bits ^ (bits >> 31 >>> 1);
    }

    public static long key(double value) {
        long bits = Double.doubleToRawLongBits(value);
        return Double.isNaN(value) ? Long.MAX_VALUE : bits ^ (bits >> 63 >>> 1);
    }

    /** A digit of a key. Flipping the sign makes the digits of negative keys come first. */
    public static int digit(int key, int shift) {
        return ((key ^ Integer.MIN_VALUE) >>> shift) & (DIGITS - 1);
    }

    public static int digit(long key, int shift) {
        return (int) ((key ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
    }
}
