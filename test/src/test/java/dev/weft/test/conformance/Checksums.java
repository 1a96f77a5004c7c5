package dev.weft.test.conformance;

import dev.weft.DeviceCode;
import dev.weft.IntArray;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The other source file of {@link DeviceCodeTest}. */
@DeviceCode
final class Checksums {
    static final int MODULUS = 65_521;
    private static final int[] WEIGHTS = {3, 1, 4, 1, 5, 9, 2, 6};

    private Checksums() {}

    enum Style {
        PLAIN,
        WEIGHTED
    }

    record Adler(int low, int high) {
        Adler add(int value) {
            int sum = Math.floorMod(low + value, MODULUS);
            return new Adler(sum, (high + sum) % MODULUS);
        }

        long value() {
            return (long) high << 16 | low;
        }
    }

    static Adler of(Style style, int count, IntUnaryOperator valueAt) {
        Adler sum = new Adler(1, 0);
        for (int i = 0; i < count; i++) {
            sum = sum.add(valueAt.applyAsInt(i) * weight(style, i));
        }
        return sum;
    }

    private static int weight(Style style, int i) {
        return switch (style) {
            case PLAIN -> 1;
            case WEIGHTED -> WEIGHTS[i % WEIGHTS.length];
        };
    }

    static int element(IntArray array, long index) {
        return array.get(index);
    }

    /** No kernel reaches this, so it may be any Java. */
    static String describe(Adler sum) {
        return List.of(sum.low(), sum.high()).toString();
    }
}
