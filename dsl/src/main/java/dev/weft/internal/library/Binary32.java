package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** Operations on the fields of a {@code float}. */
@DeviceCode
final class Binary32 {
    private static final int FRACTION_BITS = 23;
    private static final int BIAS = Float.MAX_EXPONENT;
    private static final int SIGN = Integer.MIN_VALUE;
    private static final int FRACTION = (1 << FRACTION_BITS) - 1;
    private static final int ONE = BIAS << FRACTION_BITS;

    private Binary32() {}

    static float copySign(float magnitude, float sign) {
        return Float.intBitsToFloat(
                (Float.floatToRawIntBits(magnitude) & ~SIGN) | (Float.floatToRawIntBits(sign) & SIGN));
    }

    static int exponent(float value) {
        return ((Float.floatToRawIntBits(value) & ~SIGN) >> FRACTION_BITS) - BIAS;
    }

    static float ulp(float value) {
        float spacing = powerOfTwo(Math.max(exponent(value), Float.MIN_EXPONENT)) * 0x1p-23f;
        return FloatMethods.isFinite(value) ? spacing : Math.abs(value);
    }

    static float nextUp(float value) {
        int bits = value == 0 ? 0 : Float.floatToRawIntBits(value);
        return value < Float.POSITIVE_INFINITY ? Float.intBitsToFloat(bits < 0 ? bits - 1 : bits + 1) : value;
    }

    static float scale(float value, int scale) {
        boolean subnormal = exponent(value) < Float.MIN_EXPONENT;
        float normal = subnormal ? value * 0x1p23f : value;
        float significand = Float.intBitsToFloat((Float.floatToRawIntBits(normal) & (SIGN | FRACTION)) | ONE);
        long wanted = (long) scale + exponent(normal) - (subnormal ? FRACTION_BITS : 0);
        int exponent = (int) Math.max(2 * Float.MIN_EXPONENT, Math.min(wanted, 2 * Float.MAX_EXPONENT));
        // The first product is normal, and so exact: only the second rounds.
        float scaled = significand * powerOfTwo(exponent / 2) * powerOfTwo(exponent - exponent / 2);
        return value != 0 && FloatMethods.isFinite(value) ? scaled : value;
    }

    private static float powerOfTwo(int exponent) {
        return Float.intBitsToFloat((exponent + BIAS) << FRACTION_BITS);
    }
}
