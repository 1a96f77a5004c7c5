package dev.weft.internal.library;

import dev.weft.DeviceCode;
import dev.weft.FloatMath;

/** What the methods of {@link Math} that are not intrinsic become in a kernel. Those on floats need no double. */
@DeviceCode
public final class MathMethods {
    private MathMethods() {}

    public static int addExact(int a, int b) {
        int sum = a + b;
        Intrinsics.require((sum < a) == (b < 0), "integer overflow");
        return sum;
    }

    public static long addExact(long a, long b) {
        long sum = a + b;
        Intrinsics.require((sum < a) == (b < 0), "long overflow");
        return sum;
    }

    public static int subtractExact(int a, int b) {
        int difference = a - b;
        Intrinsics.require((difference > a) == (b < 0), "integer overflow");
        return difference;
    }

    public static long subtractExact(long a, long b) {
        long difference = a - b;
        Intrinsics.require((difference > a) == (b < 0), "long overflow");
        return difference;
    }

    public static int incrementExact(int value) {
        return addExact(value, 1);
    }

    public static long incrementExact(long value) {
        return addExact(value, 1);
    }

    public static int decrementExact(int value) {
        return subtractExact(value, 1);
    }

    public static long decrementExact(long value) {
        return subtractExact(value, 1);
    }

    public static int negateExact(int value) {
        return subtractExact(0, value);
    }

    public static long negateExact(long value) {
        return subtractExact(0, value);
    }

    public static int absExact(int value) {
        Intrinsics.require(value != Integer.MIN_VALUE, "integer overflow");
        return Math.abs(value);
    }

    public static long absExact(long value) {
        Intrinsics.require(value != Long.MIN_VALUE, "long overflow");
        return Math.abs(value);
    }

    public static int toIntExact(long value) {
        Intrinsics.require((int) value == value, "integer overflow");
        return (int) value;
    }

    public static long multiplyFull(int a, int b) {
        return (long) a * b;
    }

    public static int multiplyExact(int a, int b) {
        return toIntExact(multiplyFull(a, b));
    }

    public static long multiplyExact(long a, int b) {
        return multiplyExact(a, (long) b);
    }

    public static long multiplyExact(long a, long b) {
        long low = a * b;
        Intrinsics.require(Math.multiplyHigh(a, b) == low >> 63, "long overflow");
        return low;
    }

    public static long unsignedMultiplyHigh(long a, long b) {
        // Read as unsigned, a negative factor is 2^64 larger, which adds the other factor to the high word.
        return Math.multiplyHigh(a, b) + (a < 0 ? b : 0) + (b < 0 ? a : 0);
    }

    public static int unsignedMultiplyExact(int a, int b) {
        long product = IntegerMethods.toUnsignedLong(a) * IntegerMethods.toUnsignedLong(b);
        Intrinsics.require(product >>> 32 == 0, "unsigned integer overflow");
        return (int) product;
    }

    public static long unsignedMultiplyExact(long a, int b) {
        return unsignedMultiplyExact(a, IntegerMethods.toUnsignedLong(b));
    }

    public static long unsignedMultiplyExact(long a, long b) {
        Intrinsics.require(unsignedMultiplyHigh(a, b) == 0, "unsigned long overflow");
        return a * b;
    }

    public static int powExact(int base, int exponent) {
        int power = 1;
        for (int bit = highestBit(exponent); bit >= 0; bit--) {
            power = multiplyExact(multiplyExact(power, power), isSet(exponent, bit) ? base : 1);
        }
        return power;
    }

    public static long powExact(long base, int exponent) {
        long power = 1;
        for (int bit = highestBit(exponent); bit >= 0; bit--) {
            power = multiplyExact(multiplyExact(power, power), isSet(exponent, bit) ? base : 1);
        }
        return power;
    }

    public static int unsignedPowExact(int base, int exponent) {
        int power = 1;
        for (int bit = highestBit(exponent); bit >= 0; bit--) {
            power = unsignedMultiplyExact(unsignedMultiplyExact(power, power), isSet(exponent, bit) ? base : 1);
        }
        return power;
    }

    public static long unsignedPowExact(long base, int exponent) {
        long power = 1;
        for (int bit = highestBit(exponent); bit >= 0; bit--) {
            power = unsignedMultiplyExact(unsignedMultiplyExact(power, power), isSet(exponent, bit) ? base : 1);
        }
        return power;
    }

    public static int divideExact(int a, int b) {
        Intrinsics.require(a != Integer.MIN_VALUE || b != -1, "integer overflow");
        return a / b;
    }

    public static long divideExact(long a, long b) {
        Intrinsics.require(a != Long.MIN_VALUE || b != -1, "long overflow");
        return a / b;
    }

    public static int floorDivExact(int a, int b) {
        Intrinsics.require(a != Integer.MIN_VALUE || b != -1, "integer overflow");
        return floorDiv(a, b);
    }

    public static long floorDivExact(long a, long b) {
        Intrinsics.require(a != Long.MIN_VALUE || b != -1, "long overflow");
        return floorDiv(a, b);
    }

    public static int ceilDivExact(int a, int b) {
        Intrinsics.require(a != Integer.MIN_VALUE || b != -1, "integer overflow");
        return ceilDiv(a, b);
    }

    public static long ceilDivExact(long a, long b) {
        Intrinsics.require(a != Long.MIN_VALUE || b != -1, "long overflow");
        return ceilDiv(a, b);
    }

    public static int floorDiv(int a, int b) {
        int quotient = a / b;
        return quotient * b != a && (a ^ b) < 0 ? quotient - 1 : quotient;
    }

    public static long floorDiv(long a, long b) {
        long quotient = a / b;
        return quotient * b != a && (a ^ b) < 0 ? quotient - 1 : quotient;
    }

    public static long floorDiv(long a, int b) {
        return floorDiv(a, (long) b);
    }

    public static int floorMod(int a, int b) {
        return a - floorDiv(a, b) * b;
    }

    public static long floorMod(long a, long b) {
        return a - floorDiv(a, b) * b;
    }

    public static int floorMod(long a, int b) {
        return (int) floorMod(a, (long) b);
    }

    public static int ceilDiv(int a, int b) {
        int quotient = a / b;
        return quotient * b != a && (a ^ b) >= 0 ? quotient + 1 : quotient;
    }

    public static long ceilDiv(long a, long b) {
        long quotient = a / b;
        return quotient * b != a && (a ^ b) >= 0 ? quotient + 1 : quotient;
    }

    public static long ceilDiv(long a, int b) {
        return ceilDiv(a, (long) b);
    }

    public static int ceilMod(int a, int b) {
        return a - ceilDiv(a, b) * b;
    }

    public static long ceilMod(long a, long b) {
        return a - ceilDiv(a, b) * b;
    }

    public static int ceilMod(long a, int b) {
        return (int) ceilMod(a, (long) b);
    }

    public static int clamp(long value, int min, int max) {
        return (int) clamp(value, (long) min, (long) max);
    }

    public static long clamp(long value, long min, long max) {
        Intrinsics.require(min <= max, "clamp needs min <= max");
        return Math.max(min, Math.min(value, max));
    }

    public static float clamp(float value, float min, float max) {
        Intrinsics.require(min <= max && FloatMethods.compare(min, max) <= 0, "clamp needs min <= max");
        return Math.max(min, Math.min(value, max));
    }

    public static double clamp(double value, double min, double max) {
        Intrinsics.require(min <= max && DoubleMethods.compare(min, max) <= 0, "clamp needs min <= max");
        return Math.max(min, Math.min(value, max));
    }

    public static int round(float value) {
        float floor = FloatMath.floor(value);
        return (int) floor + (value - floor >= 0.5f ? 1 : 0);
    }

    public static long round(double value) {
        double floor = Math.floor(value);
        return (long) floor + (value - floor >= 0.5 ? 1 : 0);
    }

    public static float signum(float value) {
        return value > 0 ? 1 : value < 0 ? -1 : value;
    }

    public static double signum(double value) {
        return value > 0 ? 1 : value < 0 ? -1 : value;
    }

    public static float copySign(float magnitude, float sign) {
        return Binary32.copySign(magnitude, sign);
    }

    public static double copySign(double magnitude, double sign) {
        return Binary64.copySign(magnitude, sign);
    }

    public static int getExponent(float value) {
        return Binary32.exponent(value);
    }

    public static int getExponent(double value) {
        return Binary64.exponent(value);
    }

    public static float ulp(float value) {
        return Binary32.ulp(value);
    }

    public static double ulp(double value) {
        return Binary64.ulp(value);
    }

    public static float scalb(float value, int scale) {
        return Binary32.scale(value, scale);
    }

    public static double scalb(double value, int scale) {
        return Binary64.scale(value, scale);
    }

    public static float nextUp(float value) {
        return Binary32.nextUp(value);
    }

    public static double nextUp(double value) {
        return Binary64.nextUp(value);
    }

    public static float nextDown(float value) {
        return -nextUp(-value);
    }

    public static double nextDown(double value) {
        return -nextUp(-value);
    }

    public static float nextAfter(float start, double direction) {
        float equalOrNaN = start == direction ? (float) direction : Float.NaN;
        return start < direction ? nextUp(start) : start > direction ? nextDown(start) : equalOrNaN;
    }

    public static double nextAfter(double start, double direction) {
        double equalOrNaN = start == direction ? direction : Double.NaN;
        return start < direction ? nextUp(start) : start > direction ? nextDown(start) : equalOrNaN;
    }

    public static double IEEEremainder(double dividend, double divisor) {
        return Binary64.nearestRemainder(dividend, divisor);
    }

    public static double toRadians(double degrees) {
        return degrees * (Math.PI / 180);
    }

    public static double toDegrees(double radians) {
        return radians * (180 / Math.PI);
    }

    /** Squaring from this bit down never passes through a power larger than the result. */
    private static int highestBit(int exponent) {
        Intrinsics.require(exponent >= 0, "negative exponent");
        return 31 - Integer.numberOfLeadingZeros(exponent);
    }

    private static boolean isSet(int value, int bit) {
        return ((value >>> bit) & 1) != 0;
    }
}
