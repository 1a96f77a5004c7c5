package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the static methods of {@link Long} become in a kernel. */
@DeviceCode
public final class LongMethods {
    private LongMethods() {}

    public static long sum(long a, long b) {
        return a + b;
    }

    public static long min(long a, long b) {
        return Math.min(a, b);
    }

    public static long max(long a, long b) {
        return Math.max(a, b);
    }

    public static int compare(long a, long b) {
        return (a > b ? 1 : 0) - (a < b ? 1 : 0);
    }

    public static int signum(long value) {
        return compare(value, 0);
    }

    public static int hashCode(long value) {
        return low(value) ^ high(value);
    }

    public static int compareUnsigned(long a, long b) {
        return compare(a ^ Long.MIN_VALUE, b ^ Long.MIN_VALUE);
    }

    public static long divideUnsigned(long dividend, long divisor) {
        // Half the dividend is not negative, and twice its quotient is at most one short.
        long estimate = divisor < 0 ? 0 : ((dividend >>> 1) / divisor) << 1;
        return estimate + (compareUnsigned(dividend - estimate * divisor, divisor) >= 0 ? 1 : 0);
    }

    public static long remainderUnsigned(long dividend, long divisor) {
        return dividend - divideUnsigned(dividend, divisor) * divisor;
    }

    public static long highestOneBit(long value) {
        return value == 0 ? 0 : 1L << (63 - Long.numberOfLeadingZeros(value));
    }

    public static long lowestOneBit(long value) {
        return value & -value;
    }

    public static int numberOfTrailingZeros(long value) {
        return Long.bitCount(lowestOneBit(value) - 1);
    }

    public static long rotateLeft(long value, int distance) {
        return (value << distance) | (value >>> (64 - distance));
    }

    public static long rotateRight(long value, int distance) {
        return rotateLeft(value, -distance);
    }

    public static long reverseBytes(long value) {
        return join(IntegerMethods.reverseBytes(low(value)), IntegerMethods.reverseBytes(high(value)));
    }

    public static long reverse(long value) {
        return join(IntegerMethods.reverse(low(value)), IntegerMethods.reverse(high(value)));
    }

    public static long compress(long value, long mask) {
        long lower = IntegerMethods.toUnsignedLong(IntegerMethods.compress(low(value), low(mask)));
        long upper = IntegerMethods.toUnsignedLong(IntegerMethods.compress(high(value), high(mask)));
        return (upper << Integer.bitCount(low(mask))) | lower;
    }

    public static long expand(long value, long mask) {
        int rest = low(value >>> Integer.bitCount(low(mask)));
        return join(IntegerMethods.expand(rest, high(mask)), IntegerMethods.expand(low(value), low(mask)));
    }

    private static int low(long value) {
        return (int) value;
    }

    private static int high(long value) {
        return (int) (value >>> 32);
    }

    private static long join(int high, int low) {
        return ((long) high << 32) | IntegerMethods.toUnsignedLong(low);
    }
}
