package dev.weft.benchmarks;

import java.util.SplittableRandom;

/** Seeded inputs. Zeros would flatter a GPU, which draws less power on them and clocks higher. */
final class RandomData {
    private RandomData() {}

    static float[] floats(long seed, int length) {
        var random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = 2 * random.nextFloat() - 1;
        }
        return values;
    }

    /** Whole numbers around zero. Their partial sums stay far below 2^24, so they add up exactly in any order. */
    static float[] wholeNumbers(long seed, int length) {
        var random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) random.nextInt(-100, 101);
        }
        return values;
    }
}
