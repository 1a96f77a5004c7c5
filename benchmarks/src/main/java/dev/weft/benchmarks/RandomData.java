package dev.weft.benchmarks;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Seeded inputs. Zeros would flatter a GPU, which draws less power on them and clocks higher. */
public final class RandomData {
    private static final int BLOCK = 1 << 16;

    private RandomData() {}

    public static float[] floats(long seed, int length) {
        return floats(seed, length, -1, 1);
    }

    public static float[] floats(long seed, int length, float from, float to) {
        float[] values = new float[length];
        fill(seed, length, (random, i) -> values[i] = random.nextFloat(from, to));
        return values;
    }

    /** Whole numbers around zero. Their partial sums stay far below 2^24, so they add up exactly in any order. */
    public static float[] wholeNumbers(long seed, int length) {
        float[] values = new float[length];
        fill(seed, length, (random, i) -> values[i] = (float) random.nextInt(-100, 101));
        return values;
    }

    public static int[] ints(long seed, int length, int from, int to) {
        int[] values = new int[length];
        fill(seed, length, (random, i) -> values[i] = random.nextInt(from, to));
        return values;
    }

    public static double[] doubles(long seed, int length, double from, double to) {
        double[] values = new double[length];
        fill(seed, length, (random, i) -> values[i] = random.nextDouble(from, to));
        return values;
    }

    public static byte[] bytes(long seed, int length, int from, int to) {
        byte[] values = new byte[length];
        fill(seed, length, (random, i) -> values[i] = (byte) random.nextInt(from, to));
        return values;
    }

    /** The bits of halves from -1 to 1. */
    public static short[] halves(long seed, int length) {
        short[] values = new short[length];
        fill(seed, length, (random, i) -> values[i] = Float.floatToFloat16(random.nextFloat(-1, 1)));
        return values;
    }

    /** The bits of bfloat16s from -4 to 4. */
    public static short[] bfloat16s(long seed, int length) {
        short[] values = new short[length];
        fill(seed, length, (random, i) -> values[i] = Element.toBFloat16(random.nextFloat(-4, 4)));
        return values;
    }

    /** Floats, up to the bound in magnitude, that a bfloat16 holds exactly. */
    static float[] roundedToBFloat16(long seed, int length, float bound) {
        float[] values = new float[length];
        fill(
                seed,
                length,
                (random, i) -> values[i] = Element.fromBFloat16(Element.toBFloat16(random.nextFloat(-bound, bound))));
        return values;
    }

    /** Where each of so many lists of random lengths starts, and then where the last ends. */
    public static int[] starts(long seed, int lists, int shortest, int longest) {
        int[] starts = ints(seed, lists + 1, shortest, longest + 1);
        starts[0] = 0;
        Arrays.parallelPrefix(starts, Integer::sum);
        return starts;
    }

    /** Indices below the bound that rise along the array, give or take the reach, as those of a well-ordered mesh do. */
    public static int[] banded(long seed, int length, int bound, int reach) {
        int[] values = new int[length];
        fill(
                seed,
                length,
                (random, i) ->
                        values[i] = Math.floorMod((long) i * bound / length + random.nextInt(-reach, reach), bound));
        return values;
    }

    /** Each block has a generator of its own, so the numbers do not depend on the number of cores. */
    private static void fill(long seed, int length, ObjIntConsumer<SplittableRandom> element) {
        IntStream.range(0, Math.ceilDiv(length, BLOCK)).parallel().forEach(block -> {
            var random = new SplittableRandom(seed << 32 | block);
            for (int i = block * BLOCK; i < Math.min(length, (block + 1) * BLOCK); i++) {
                element.accept(random, i);
            }
        });
    }
}
