package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the static methods of {@link Double} become in a kernel. */
@DeviceCode
public final class DoubleMethods {
    private static final long MAGNITUDE = 0x7FFF_FFFF_FFFF_FFFFL;
    private static final long INFINITY = 0x7FF0_0000_0000_0000L;
    private static final long CANONICAL_NAN = 0x7FF8_0000_0000_0000L;

    private DoubleMethods() {}

    public static double sum(double a, double b) {
        return a + b;
    }

    public static double min(double a, double b) {
        return Math.min(a, b);
    }

    public static double max(double a, double b) {
        return Math.max(a, b);
    }

    // These three test bits, so that they still work where fastMath lets a driver assume finite values.
    public static boolean isNaN(double value) {
        return magnitude(value) > INFINITY;
    }

    public static boolean isInfinite(double value) {
        return magnitude(value) == INFINITY;
    }

    public static boolean isFinite(double value) {
        return magnitude(value) < INFINITY;
    }

    public static long doubleToLongBits(double value) {
        return isNaN(value) ? CANONICAL_NAN : Double.doubleToRawLongBits(value);
    }

    public static int hashCode(double value) {
        return LongMethods.hashCode(doubleToLongBits(value));
    }

    public static int compare(double a, double b) {
        return LongMethods.compare(rank(a), rank(b));
    }

    private static long magnitude(double value) {
        return Double.doubleToRawLongBits(value) & MAGNITUDE;
    }

    /** A long that orders doubles as {@code compare} does: -0 below 0, and NaN last. */
    private static long rank(double value) {
        long bits = doubleToLongBits(value);
        return bits ^ ((bits >> 63) & MAGNITUDE);
    }
}
