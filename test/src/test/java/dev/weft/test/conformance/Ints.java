package dev.weft.test.conformance;

import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Arrays of inputs and of expected values. */
final class Ints {
    private Ints() {}

    static int[] tabulate(int length, IntUnaryOperator valueAt) {
        return IntStream.range(0, length).map(valueAt).toArray();
    }

    static int[] repeat(int value, int length) {
        return tabulate(length, i -> value);
    }

    static int[] iota(int length) {
        return tabulate(length, i -> i);
    }

    /** Seeded values, at least {@code from} and below {@code to}. */
    static int[] random(int length, int from, int to) {
        return new Random(length).ints(length, from, to).toArray();
    }
}
