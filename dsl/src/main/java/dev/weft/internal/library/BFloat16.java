package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** Converts to and from bfloat16, which is the upper half of a {@code float}. */
@DeviceCode
public final class BFloat16 {
    private static final int QUIET = 0x40;

    private BFloat16() {}

    /** Exact. */
    public static float toFloat(short bits) {
        return Float.intBitsToFloat(bits << 16);
    }

    /** Rounds to the nearest, ties to even. A NaN stays one even if its payload is all in the half that is dropped. */
    public static short fromFloat(float value) {
        int bits = Float.floatToRawIntBits(value);
        int upper = bits >>> 16;
        int rounded = (bits + 0x7FFF + (upper & 1)) >>> 16;
        return (short) (FloatMethods.isNaN(value) ? upper | QUIET : rounded);
    }
}
