package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** Constants and polynomials. {@code TermsGenerator} writes this file. */
@DeviceCode
final class FloatTerms {
    static final FloatPair LN_2 = new FloatPair(0.6931472f, -1.9046542E-9f);
    static final FloatPair LOG2_E = new FloatPair(1.442695f, 1.925963E-8f);
    static final float TANH_BEND = 0.875f;
    static final FloatPair LOG10_E = new FloatPair(0.4342945f, -1.010305E-8f);
    static final FloatPair THIRD = new FloatPair(0.33333334f, -9.934108E-9f);
    static final float LOG_LEAST = 0.66796875f;
    static final float ATANH_LEAST = 0.70703125f;
    static final int RSQRT_BIAS = 1597488759;
    static final FloatPair HALF_PI = new FloatPair(1.5707964f, -4.371139E-8f);
    static final float HALF_PI_REST = -1.7151245E-15f;
    static final float TWO_OVER_PI = 0.63661975f;
    static final float ATAN_BEND = 0.41503906f;
    static final float ERF_END = 4.0f;
    static final float ERFC_START = 0.4375f;
    static final float ERFC_END = 10.25f;
    static final FloatPair LOG_ROOT_TAU = new FloatPair(0.9189385f, 1.5634177E-8f);

    private FloatTerms() {}

    /** (exp(x) - 1 - x) / x². */
    static float exp(float x) {
        float p3 = Math.fma(0.0013821733f, x, 0.008368675f);
        float p2 = Math.fma(p3, x, 0.041668255f);
        float p1 = Math.fma(p2, x, 0.16666521f);
        return Math.fma(p1, x, 0.49999994f);
    }

    /** (2^x - 1) / x. */
    static float exp2(float x) {
        float p4 = Math.fma(1.5197098E-4f, x, 0.0013391305f);
        float p3 = Math.fma(p4, x, 0.009619001f);
        float p2 = Math.fma(p3, x, 0.05550359f);
        float p1 = Math.fma(p2, x, 0.24022643f);
        return Math.fma(p1, x, 0.6931472f);
    }

    /** (exp(x) - 1 - x - x² / 2) / x³. */
    static float expm1(float x) {
        float p3 = Math.fma(1.9961901E-4f, x, 0.0013933353f);
        float p2 = Math.fma(p3, x, 0.0083331885f);
        float p1 = Math.fma(p2, x, 0.04166648f);
        return Math.fma(p1, x, 0.16666667f);
    }

    /** (tanh(r) - r) / r³, where x = r². */
    static float tanh(float x) {
        float p5 = Math.fma(-4.8396803E-4f, x, 0.0026548672f);
        float p4 = Math.fma(p5, x, -0.008335598f);
        float p3 = Math.fma(p4, x, 0.021697668f);
        float p2 = Math.fma(p3, x, -0.0539375f);
        float p1 = Math.fma(p2, x, 0.13333067f);
        return Math.fma(p1, x, -0.33333325f);
    }

    /** -2 / (1 + x). */
    static float tanhTail(float x) {
        float p4 = Math.fma(1.141896f, x, -1.8224875f);
        float p3 = Math.fma(p4, x, 1.9808453f);
        float p2 = Math.fma(p3, x, -1.9989313f);
        float p1 = Math.fma(p2, x, 1.9999723f);
        return Math.fma(p1, x, -1.9999998f);
    }

    /** (log(1 + x) - x) / x². */
    static float log(float x) {
        float p7 = Math.fma(-0.12649399f, x, 0.14004213f);
        float p6 = Math.fma(p7, x, -0.122359276f);
        float p5 = Math.fma(p6, x, 0.14001384f);
        float p4 = Math.fma(p5, x, -0.1667705f);
        float p3 = Math.fma(p4, x, 0.20010723f);
        float p2 = Math.fma(p3, x, -0.24999867f);
        float p1 = Math.fma(p2, x, 0.3333321f);
        return Math.fma(p1, x, -0.5f);
    }

    /** (2 atanh(r) - 2 r - 2 r³ / 3) / r⁵, where x = r². */
    static float atanh(float x) {
        float p1 = Math.fma(0.23419769f, x, 0.28547087f);
        return Math.fma(p1, x, 0.40000153f);
    }

    /** (cos(r) - 1) / r² or (sin(r) - r) / r³, where x = r². */
    static float cosineOrSine(boolean cos, float x) {
        float p2 = Math.fma(cos ? 2.4431636E-5f : 0.0f, x, cos ? -0.0013887306f : -1.9517393E-4f);
        float p1 = Math.fma(p2, x, cos ? 0.041666646f : 0.008332185f);
        return Math.fma(p1, x, cos ? -0.5f : -0.16666655f);
    }

    /** (sin(r) - r + r³ / 6) / r⁵, where x = r². */
    static float sineTail(float x) {
        float p1 = Math.fma(2.7241272E-6f, x, -1.9840035E-4f);
        return Math.fma(p1, x, 0.008333332f);
    }

    /** (cos(r) - 1 + r² / 2) / r⁴, where x = r². */
    static float cosineTail(float x) {
        float p1 = Math.fma(2.4432038E-5f, x, -0.0013887308f);
        return Math.fma(p1, x, 0.041666646f);
    }

    /** (asin(r) - r) / r³, where x = r². */
    static float asin(float x) {
        float p4 = Math.fma(0.037600663f, x, 0.01437479f);
        float p3 = Math.fma(p4, x, 0.03182587f);
        float p2 = Math.fma(p3, x, 0.044514578f);
        float p1 = Math.fma(p2, x, 0.07500518f);
        return Math.fma(p1, x, 0.1666666f);
    }

    /** (atan(r) - r) / r³, where x = r². */
    static float atan(float x) {
        float p3 = Math.fma(-0.060872577f, x, 0.10598356f);
        float p2 = Math.fma(p3, x, -0.14244322f);
        float p1 = Math.fma(p2, x, 0.19998527f);
        return Math.fma(p1, x, -0.33333316f);
    }

    /** erf(r) / r - 1, where x = r². */
    static float erf(float x) {
        float p5 = Math.fma(7.9241305E-5f, x, -8.031836E-4f);
        float p4 = Math.fma(p5, x, 0.0051908446f);
        float p3 = Math.fma(p4, x, -0.026855174f);
        float p2 = Math.fma(p3, x, 0.11283619f);
        float p1 = Math.fma(p2, x, -0.3761263f);
        return Math.fma(p1, x, 0.12837917f);
    }

    /** log2(erfc(1 + x)). */
    static float erfcExponent(float x) {
        float p4 = Math.fma(-0.001671776f, x, 0.013059237f);
        float p3 = Math.fma(p4, x, -0.059227172f);
        float p2 = Math.fma(p3, x, -1.2165028f);
        float p1 = Math.fma(p2, x, -3.807215f);
        return Math.fma(p1, x, -2.6684167f);
    }

    /** erfc(r) exp(r²) (r + ½) - ⅝, where x = (r - 3) / (r + 3). */
    static float erfcFactor(float x) {
        float p8 = Math.fma(-2.4714915E-4f, x, 9.265173E-4f);
        float p7 = Math.fma(p8, x, 0.0011825275f);
        float p6 = Math.fma(p7, x, -0.011887161f);
        float p5 = Math.fma(p6, x, 0.034172416f);
        float p4 = Math.fma(p5, x, -0.059635818f);
        float p3 = Math.fma(p4, x, 0.06482096f);
        float p2 = Math.fma(p3, x, -0.023781218f);
        float p1 = Math.fma(p2, x, -0.06781051f);
        return Math.fma(p1, x, 0.0015040297f);
    }
}
