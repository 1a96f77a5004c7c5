package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the static methods of {@link Float} become in a kernel. None needs {@code double}. */
@DeviceCode
public final class FloatMethods {
    private static final int MAGNITUDE = 0x7FFF_FFFF;
    private static final int INFINITY = 0x7F80_0000;
    private static final int CANONICAL_NAN = 0x7FC0_0000;
    private static final int ONE_HALF = 0x3F00_0000;

    private static final int HALF_SIGN = 0x8000;
    private static final int HALF_INFINITY = 0x7C00;
    private static final int HALF_NAN = 0x7E00;
    private static final int HALF_FRACTION = 0x3FF;

    /** How many more fraction bits a float has than a half. */
    private static final int EXTRA_BITS = 13;

    /** The difference of the two exponent biases, in a float's exponent field. */
    private static final int REBIAS = (127 - 15) << 23;

    private FloatMethods() {}

    public static float sum(float a, float b) {
        return a + b;
    }

    public static float min(float a, float b) {
        return Math.min(a, b);
    }

    public static float max(float a, float b) {
        return Math.max(a, b);
    }

    // These three test bits, so that they still work where fastMath lets a driver assume finite values.
    public static boolean isNaN(float value) {
        return magnitude(value) > INFINITY;
    }

    public static boolean isInfinite(float value) {
        return magnitude(value) == INFINITY;
    }

    public static boolean isFinite(float value) {
        return magnitude(value) < INFINITY;
    }

    public static int floatToIntBits(float value) {
        return isNaN(value) ? CANONICAL_NAN : Float.floatToRawIntBits(value);
    }

    public static int hashCode(float value) {
        return floatToIntBits(value);
    }

    public static int compare(float a, float b) {
        return IntegerMethods.compare(rank(a), rank(b));
    }

    public static float float16ToFloat(short half) {
        int magnitude = half & (HALF_SIGN - 1);
        int widened = magnitude << EXTRA_BITS;
        int subnormal = Float.floatToRawIntBits((float) magnitude * 0x1p-24f);
        int finite = magnitude <= HALF_FRACTION ? subnormal : widened + REBIAS;
        int bits = magnitude >= HALF_INFINITY ? widened | INFINITY : finite;
        return Float.intBitsToFloat(((half & HALF_SIGN) << 16) | bits);
    }

    public static short floatToFloat16(float value) {
        int magnitude = magnitude(value);
        int odd = (magnitude >> EXTRA_BITS) & 1;
        int normal = (magnitude - REBIAS + 0xFFF + odd) >> EXTRA_BITS;
        // Floats from 0.5 up are spaced like subnormal halves, so the addition does the rounding.
        int subnormal = Float.floatToRawIntBits(Math.abs(value) + 0.5f) - ONE_HALF;
        int number = normal <= HALF_FRACTION ? subnormal : Math.min(normal, HALF_INFINITY);
        int bits = magnitude > INFINITY ? HALF_NAN | ((magnitude >> EXTRA_BITS) & HALF_FRACTION) : number;
        return (short) (((Float.floatToRawIntBits(value) >> 16) & HALF_SIGN) | bits);
    }

    private static int magnitude(float value) {
        return Float.floatToRawIntBits(value) & MAGNITUDE;
    }

    /** An int that orders floats as {@code compare} does: -0 below 0, and NaN last. */
    private static int rank(float value) {
        int bits = floatToIntBits(value);
        return bits ^ ((bits >> 31) & MAGNITUDE);
    }
}
