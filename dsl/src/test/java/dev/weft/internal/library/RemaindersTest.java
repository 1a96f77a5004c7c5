package dev.weft.internal.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RemaindersTest {
    private static final int RANDOM_PAIRS = 200_000;

    @Test
    void agreesWithTheOperatorOnEveryPairOfEdges() {
        for (Object a : Samples.edges(float.class)) {
            for (Object b : Samples.edges(float.class)) {
                compare((float) a, (float) b);
            }
        }
        for (Object a : Samples.edges(double.class)) {
            for (Object b : Samples.edges(double.class)) {
                compare((double) a, (double) b);
            }
        }
    }

    @Test
    void agreesWithTheOperatorAtAnyDistanceAndBesideMultiples() {
        SplittableRandom random = new SplittableRandom(1);
        for (int pair = 0; pair < RANDOM_PAIRS; pair++) {
            // Shifted, many divisors are subnormal.
            float narrow = Float.intBitsToFloat(random.nextInt() >>> random.nextInt(12));
            double wide = Double.longBitsToDouble(random.nextLong() >>> random.nextInt(16));
            long times = random.nextLong() >> random.nextInt(Long.SIZE);
            compare(Float.intBitsToFloat(random.nextInt()), narrow);
            compare(Double.longBitsToDouble(random.nextLong()), wide);
            compare(Math.nextDown(narrow * (float) times), narrow);
            compare(Math.nextDown(wide * (double) times), wide);
        }
    }

    private static void compare(float a, float b) {
        assertEquals(a % b, Remainders.remainder(a, b), () -> a + " % " + b);
    }

    private static void compare(double a, double b) {
        assertEquals(a % b, Remainders.remainder(a, b), () -> a + " % " + b);
    }
}
