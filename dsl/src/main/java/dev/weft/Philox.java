package dev.weft;

/**
 * Random numbers with no state: each is a pure function of a seed and a counter, and has the same bits on the host and on
 * every device. The generator is Philox4x32-10, by Salmon, Moraes, Dror and Shaw. It is not for cryptography.
 *
 * <p>Use each counter once, since all the methods read the same bits for it: an item that needs {@code n} numbers can
 * take {@code it.index() * n + k}.
 */
@DeviceCode
public final class Philox {
    private static final int ROUNDS = 10;
    private static final long MULTIPLIER_0 = 0xD251_1F53L;
    private static final long MULTIPLIER_1 = 0xCD9E_8D57L;
    private static final int KEY_STEP_0 = 0x9E37_79B9;
    private static final int KEY_STEP_1 = 0xBB67_AE85;

    private static final float LN_2 = 0.6931472f;
    private static final float ROOT_2 = 1.4142135f;
    private static final float QUARTER_TURN = 1.5707964f;

    private Philox() {}

    /**
     * All 128 bits of one block. The seed is Philox's key, and the counter and the stream are the low and the high half
     * of its counter, each with its low word first. The other methods read stream 0.
     */
    public static Int4 block(long seed, long stream, long counter) {
        int x = (int) counter;
        int y = (int) (counter >>> 32);
        int z = (int) stream;
        int w = (int) (stream >>> 32);
        for (@Unroll int round = 0; round < ROUNDS; round++) {
            long first = MULTIPLIER_0 * Integer.toUnsignedLong(x);
            long second = MULTIPLIER_1 * Integer.toUnsignedLong(z);
            x = (int) (second >>> 32) ^ y ^ ((int) seed + round * KEY_STEP_0);
            y = (int) second;
            z = (int) (first >>> 32) ^ w ^ ((int) (seed >>> 32) + round * KEY_STEP_1);
            w = (int) first;
        }
        return new Int4(x, y, z, w);
    }

    /** Any {@code int}. */
    public static int uniformInt(long seed, long counter) {
        return block(seed, 0, counter).x();
    }

    /** Any {@code long}. */
    public static long uniformLong(long seed, long counter) {
        Int4 bits = block(seed, 0, counter);
        return ((long) bits.y() << 32) | Integer.toUnsignedLong(bits.x());
    }

    /** A multiple of 2<sup>-24</sup>, at least 0 and below 1. */
    public static float uniformFloat(long seed, long counter) {
        return (float) (uniformInt(seed, counter) >>> 8) * 0x1p-24f;
    }

    /** A multiple of 2<sup>-53</sup>, at least 0 and below 1. */
    public static double uniformDouble(long seed, long counter) {
        return (double) (uniformLong(seed, counter) >>> 11) * 0x1p-53;
    }

    /** A normal variate with mean 0 and variance 1, by Box and Muller's method. Its tails end at about 6.66. */
    public static float normalFloat(long seed, long counter) {
        Int4 bits = block(seed, 0, counter);
        float radius = FloatMath.sqrt(-2 * log(((float) (bits.x() >>> 1) + 0.5f) * 0x1p-31f));
        return radius * sin((float) (bits.y() | 1) * 0x1p-31f * QUARTER_TURN);
    }

    // Drivers round their own logarithms and sines differently, so these use only operations that are exact everywhere.

    /** The series of 2 atanh((m - 1) / (m + 1)), for a significand m between 1/√2 and √2. */
    private static float log(float value) {
        int exponent = Math.getExponent(value * ROOT_2);
        float significand = Float.intBitsToFloat(Float.floatToRawIntBits(value) - (exponent << 23));
        float t = (significand - 1) / (significand + 1);
        float s = t * t;
        return (float) exponent * LN_2 + 2 * t * (1 + s * (1f / 3 + s * (1f / 5 + s * (1f / 7 + s * (1f / 9)))));
    }

    /** Taylor's series, for an angle within a quarter turn of zero. */
    private static float sin(float angle) {
        float square = angle * angle;
        float sum = 1;
        for (@Unroll int n = 12; n > 0; n -= 2) {
            sum = 1 - square * sum * (1f / (float) (n * (n + 1)));
        }
        return angle * sum;
    }
}
