package dev.weft;

/**
 * Single-precision functions, for kernels that should not pay for {@code double}.
 *
 * <p>{@code sqrt}, {@code floor}, {@code ceil} and {@code rint} give the same bits everywhere. The others are within one
 * ulp on the host and on the {@code cpu} and {@code reference} devices; elsewhere they are the driver's, within the
 * bounds that OpenCL sets.
 */
public final class FloatMath {
    private static final double LN_2 = Math.log(2);

    private FloatMath() {}

    /** As {@link Math#sin}. */
    public static float sin(float x) {
        return (float) Math.sin(x);
    }

    /** As {@link Math#cos}. */
    public static float cos(float x) {
        return (float) Math.cos(x);
    }

    /** As {@link Math#tan}. */
    public static float tan(float x) {
        return (float) Math.tan(x);
    }

    /** As {@link Math#asin}. */
    public static float asin(float x) {
        return (float) Math.asin(x);
    }

    /** As {@link Math#acos}. */
    public static float acos(float x) {
        return (float) Math.acos(x);
    }

    /** As {@link Math#atan}. */
    public static float atan(float x) {
        return (float) Math.atan(x);
    }

    /** As {@link Math#atan2}. */
    public static float atan2(float y, float x) {
        return (float) Math.atan2(y, x);
    }

    /** As {@link Math#sinh}. */
    public static float sinh(float x) {
        return (float) Math.sinh(x);
    }

    /** As {@link Math#cosh}. */
    public static float cosh(float x) {
        return (float) Math.cosh(x);
    }

    /** As {@link Math#tanh}. */
    public static float tanh(float x) {
        return (float) Math.tanh(x);
    }

    /** As {@link Math#exp}. */
    public static float exp(float x) {
        return (float) Math.exp(x);
    }

    /** Two to the power {@code x}. */
    public static float exp2(float x) {
        return (float) Math.pow(2, x);
    }

    /** As {@link Math#expm1}. */
    public static float expm1(float x) {
        return (float) Math.expm1(x);
    }

    /** As {@link Math#log}. */
    public static float log(float x) {
        return (float) Math.log(x);
    }

    /** The logarithm to base two. */
    public static float log2(float x) {
        return (float) (Math.log(x) / LN_2);
    }

    /** As {@link Math#log10}. */
    public static float log10(float x) {
        return (float) Math.log10(x);
    }

    /** As {@link Math#log1p}. */
    public static float log1p(float x) {
        return (float) Math.log1p(x);
    }

    /** As {@link Math#pow}, whose special cases differ from C's: {@code pow(1, NaN)} and {@code pow(1, infinity)} are NaN. */
    public static float pow(float base, float exponent) {
        return (float) Math.pow(base, exponent);
    }

    /** As {@link Math#sqrt}. */
    public static float sqrt(float x) {
        return (float) Math.sqrt(x);
    }

    /** The reciprocal of the square root. */
    public static float rsqrt(float x) {
        return (float) (1 / Math.sqrt(x));
    }

    /** As {@link Math#cbrt}. */
    public static float cbrt(float x) {
        return (float) Math.cbrt(x);
    }

    /** As {@link Math#hypot}. */
    public static float hypot(float x, float y) {
        return (float) Math.hypot(x, y);
    }

    /** As {@link Math#floor}. */
    public static float floor(float x) {
        return (float) Math.floor(x);
    }

    /** As {@link Math#ceil}. */
    public static float ceil(float x) {
        return (float) Math.ceil(x);
    }

    /** As {@link Math#rint}. */
    public static float rint(float x) {
        return (float) Math.rint(x);
    }

    /** The error function. */
    public static float erf(float x) {
        return (float) ErrorFunction.erf(x);
    }

    /** {@code 1 - erf(x)}, accurate even where that is tiny. */
    public static float erfc(float x) {
        return (float) ErrorFunction.erfc(x);
    }

    /** The gamma function, C's {@code tgamma}: an infinity of the argument's sign at zero, NaN at negative integers. */
    public static float gamma(float x) {
        return (float) GammaFunction.gamma(x);
    }
}
