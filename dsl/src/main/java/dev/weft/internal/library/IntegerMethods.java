package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the static methods of {@link Integer} become in a kernel. */
@DeviceCode
public final class IntegerMethods {
    private IntegerMethods() {}

    public static int sum(int a, int b) {
        return a + b;
    }

    public static int min(int a, int b) {
        return Math.min(a, b);
    }

    public static int max(int a, int b) {
        return Math.max(a, b);
    }

    public static int compare(int a, int b) {
        return (a > b ? 1 : 0) - (a < b ? 1 : 0);
    }

    public static int signum(int value) {
        return compare(value, 0);
    }

    public static int hashCode(int value) {
        return value;
    }

    public static long toUnsignedLong(int value) {
        return value & 0xFFFF_FFFFL;
    }

    public static int compareUnsigned(int a, int b) {
        return compare(a ^ Integer.MIN_VALUE, b ^ Integer.MIN_VALUE);
    }

    /** Stays in 32 bits, because 64-bit division is several times slower on a GPU. */
    public static int divideUnsigned(int dividend, int divisor) {
        // Half the dividend is not negative, and twice its quotient is at most one short.
        int estimate = divisor < 0 ? 0 : ((dividend >>> 1) / divisor) << 1;
        return estimate + (compareUnsigned(dividend - estimate * divisor, divisor) >= 0 ? 1 : 0);
    }

    public static int remainderUnsigned(int dividend, int divisor) {
        return dividend - divideUnsigned(dividend, divisor) * divisor;
    }

    public static int highestOneBit(int value) {
        return value == 0 ? 0 : 1 << (31 - Integer.numberOfLeadingZeros(value));
    }

    public static int lowestOneBit(int value) {
        return value & -value;
    }

    public static int numberOfTrailingZeros(int value) {
        return Integer.bitCount(lowestOneBit(value) - 1);
    }

    public static int rotateLeft(int value, int distance) {
        return (value << distance) | (value >>> (32 - distance));
    }

    public static int rotateRight(int value, int distance) {
        return rotateLeft(value, -distance);
    }

    public static int reverseBytes(int value) {
        return swapFields(rotateLeft(value, 16), 0x00FF_00FF, 8);
    }

    public static int reverse(int value) {
        int nibbles = swapFields(reverseBytes(value), 0x0F0F_0F0F, 4);
        return swapFields(swapFields(nibbles, 0x3333_3333, 2), 0x5555_5555, 1);
    }

    public static int compress(int value, int mask) {
        int packed = 0;
        for (int bit = 31; bit >= 0; bit--) {
            int selected = (mask >>> bit) & 1;
            packed = (packed << selected) | ((value >>> bit) & selected);
        }
        return packed;
    }

    public static int expand(int value, int mask) {
        int spread = 0;
        int rest = value;
        for (int bit = 0; bit < 32; bit++) {
            int selected = (mask >>> bit) & 1;
            spread |= (rest & selected) << bit;
            rest >>>= selected;
        }
        return spread;
    }

    /** Exchanges each field that the mask selects with its neighbour above. */
    private static int swapFields(int value, int mask, int width) {
        return ((value & mask) << width) | ((value >>> width) & mask);
    }
}
