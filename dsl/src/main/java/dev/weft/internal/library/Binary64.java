package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** Operations on the fields of a {@code double}. */
@DeviceCode
final class Binary64 {
    private static final int FRACTION_BITS = 52;
    private static final int BIAS = Double.MAX_EXPONENT;
    private static final long SIGN = Long.MIN_VALUE;
    private static final long FRACTION = (1L << FRACTION_BITS) - 1;
    private static final long ONE = (long) BIAS << FRACTION_BITS;

    private Binary64() {}

    static double copySign(double magnitude, double sign) {
        return Double.longBitsToDouble(
                (Double.doubleToRawLongBits(magnitude) & ~SIGN) | (Double.doubleToRawLongBits(sign) & SIGN));
    }

    static int exponent(double value) {
        return (int) ((Double.doubleToRawLongBits(value) & ~SIGN) >> FRACTION_BITS) - BIAS;
    }

    static double ulp(double value) {
        double spacing = powerOfTwo(Math.max(exponent(value), Double.MIN_EXPONENT)) * 0x1p-52;
        return DoubleMethods.isFinite(value) ? spacing : Math.abs(value);
    }

    static double nextUp(double value) {
        long bits = value == 0 ? 0 : Double.doubleToRawLongBits(value);
        return value < Double.POSITIVE_INFINITY ? Double.longBitsToDouble(bits < 0 ? bits - 1 : bits + 1) : value;
    }

    static double scale(double value, int scale) {
        boolean subnormal = exponent(value) < Double.MIN_EXPONENT;
        double normal = subnormal ? value * 0x1p52 : value;
        double significand = Double.longBitsToDouble((Double.doubleToRawLongBits(normal) & (SIGN | FRACTION)) | ONE);
        long wanted = (long) scale + exponent(normal) - (subnormal ? FRACTION_BITS : 0);
        int exponent = (int) Math.max(2 * Double.MIN_EXPONENT, Math.min(wanted, 2 * Double.MAX_EXPONENT));
        // The first product is normal, and so exact: only the second rounds.
        double scaled = significand * powerOfTwo(exponent / 2) * powerOfTwo(exponent - exponent / 2);
        return value != 0 && DoubleMethods.isFinite(value) ? scaled : value;
    }

    /** The remainder for the quotient rounded to the nearest, ties to even. Every step is exact. */
    static double nearestRemainder(double dividend, double divisor) {
        double step = Math.abs(divisor);
        // Taking out pairs of steps keeps the parity of the quotient, which decides ties.
        double rest = Math.abs(dividend) % (2 * step);
        double once = 2 * rest > step ? rest - step : rest;
        double twice = 2 * rest > step && 2 * once >= step ? once - step : once;
        return Double.doubleToRawLongBits(dividend) < 0 ? -twice : twice;
    }

    private static double powerOfTwo(int exponent) {
        return Double.longBitsToDouble((long) (exponent + BIAS) << FRACTION_BITS);
    }
}
