package dev.weft.test.conformance;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Operands at which arithmetic changes its behaviour, with both signs, and a few seeded ones that are at no edge. */
final class Edges {
    private static final int RANDOM_VALUES = 12;

    private Edges() {}

    /** For probes that loop on their operands. */
    static int[] smallInts() {
        return IntStream.rangeClosed(-4, 20).toArray();
    }

    static int[] ints() {
        IntStream small = IntStream.of(0, 1, 2, 3, 5, 7, 8, 16, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256);
        IntStream large = IntStream.of(
                32_767, 32_768, 46_341, 50_000, 65_535, 65_536, (1 << 24) + 1, (1 << 24) + 3, 1 << 30, 0x5555_5555);
        IntStream ends = IntStream.of(Integer.MAX_VALUE - 64, Integer.MAX_VALUE, Integer.MIN_VALUE);
        return IntStream.concat(
                        IntStream.concat(small, large), IntStream.concat(ends, new Random(1).ints(RANDOM_VALUES)))
                .flatMap(value -> IntStream.of(value, -value))
                .distinct()
                .toArray();
    }

    static long[] longs() {
        LongStream small = LongStream.of(0, 1, 2, 3, 7, 31, 32, 33, 63, 64, 65, 128, 255, 65_536, (1 << 24) + 1);
        LongStream large = LongStream.of(
                Integer.MAX_VALUE,
                1L << 31,
                0xFFFF_FFFFL,
                1L << 32,
                3_037_000_500L,
                (1L << 53) + 1,
                (1L << 53) + 3,
                (1L << 60) + (1L << 36) + 1, // rounds to the wrong float by way of double
                1L << 62,
                Long.MAX_VALUE,
                Long.MIN_VALUE);
        return LongStream.concat(LongStream.concat(small, large), new Random(2).longs(RANDOM_VALUES))
                .flatMap(value -> LongStream.of(value, -value))
                .distinct()
                .toArray();
    }

    static float[] floats() {
        DoubleStream ofFloat =
                DoubleStream.of(0x1p-149, 0x3p-149, 0x1.fffffcp-127, 0x1p-75, 0x1.fffffep-2, 0x1.000002p0);
        return toFloats(withBothSigns(ofFloat));
    }

    static double[] doubles() {
        return withBothSigns(DoubleStream.of(
                Double.MIN_VALUE,
                3 * Double.MIN_VALUE,
                Math.nextDown(Double.MIN_NORMAL),
                Double.MIN_NORMAL,
                0x1p-150, // half of the least float
                0x1.8p-149,
                Math.nextDown(0.5),
                Math.nextUp(1.0),
                0x1.000001p0, // halfway between two floats
                Integer.MAX_VALUE + 0.5,
                0x1p52 - 0.5,
                0x1p52 + 1,
                Math.nextDown(0x1p63),
                0x1.ffffffp127, // the least that overflows a float
                1e300,
                Double.MAX_VALUE));
    }

    /**
     * Whether arithmetic on these may meet a subnormal float: as an operand, a product or a quotient, or as what rounding
     * takes off one.
     */
    static boolean nearSubnormals(float first, float second) {
        double a = first;
        double b = second;
        return DoubleStream.of(a, b, a * a, a * b, b * b, a / b, 1 / a)
                .anyMatch(value -> value != 0 && Math.abs(value) < 0x1p24 * Float.MIN_NORMAL);
    }

    static float[] toFloats(double[] values) {
        float[] floats = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            floats[i] = (float) values[i];
        }
        return floats;
    }

    private static double[] withBothSigns(DoubleStream particular) {
        double[] small = {0, Float.MIN_NORMAL, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 127.9, 128, 256, 32_768.5, 65_536};
        double[] large = {0x1p23 - 0.5, 0x1p23 + 1, 0x1p31 - 128, 0x1p31, 0x1p32, 0x1p63, 0x1p64, Float.MAX_VALUE};
        var random = new Random(3);
        DoubleStream seeded = DoubleStream.generate(() -> Math.scalb(random.nextDouble(), random.nextInt(-20, 40)))
                .limit(RANDOM_VALUES);
        DoubleStream special = DoubleStream.of(Double.POSITIVE_INFINITY, Double.NaN);
        return Stream.of(particular, Arrays.stream(small), Arrays.stream(large), seeded, special)
                .flatMapToDouble(values -> values)
                .flatMap(value -> DoubleStream.of(value, -value))
                .toArray();
    }
}
