package dev.weft.internal.library;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Values of the primitive types: the awkward ones, and random ones of every magnitude. */
final class Samples {
    private static final long[] INTEGERS = LongStream.of(0, 1, 2, 3, 5, 6, 7, 8, 10, 15, 16, 31, 32, 62, 63)
            .flatMap(bit -> LongStream.of((1L << bit) - 1, 1L << bit, (1L << bit) + 1))
            .flatMap(value -> LongStream.of(value, -value))
            .distinct()
            .toArray();

    private static final double[] REALS = DoubleStream.of(
                    0,
                    0.5,
                    1,
                    1.5,
                    2.5,
                    3,
                    0x1p23,
                    0x1p31,
                    0x1p52,
                    0x1p63,
                    0x1p-25,
                    0x1p-14,
                    65520,
                    Float.MIN_VALUE,
                    Float.MIN_NORMAL,
                    Float.MAX_VALUE,
                    Double.MIN_NORMAL,
                    Double.MAX_VALUE,
                    Double.NaN)
            .flatMap(value -> DoubleStream.of(
                    value, Math.nextDown(value), Math.nextUp(value), Math.nextDown((float) value), Math.nextUp((float)
                            value)))
            .flatMap(value -> DoubleStream.of(value, -value))
            .distinct()
            .toArray();

    private Samples() {}

    static List<Object> edges(Class<?> type) {
        List<Object> edges = new ArrayList<>();
        if (type == float.class || type == double.class) {
            DoubleStream.of(REALS).forEach(value -> edges.add(real(type, value)));
        } else {
            LongStream.of(INTEGERS).forEach(value -> edges.add(integer(type, value)));
        }
        return edges.stream().distinct().toList();
    }

    static Object random(Class<?> type, RandomGenerator random) {
        long anyWidth = random.nextLong() >> random.nextInt(64);
        if (type != float.class && type != double.class) {
            return integer(type, anyWidth);
        }
        return switch (random.nextInt(3)) {
            case 0 -> real(type, Float.intBitsToFloat(random.nextInt()));
            case 1 ->
                real(type, type == float.class ? random.nextGaussian() : Double.longBitsToDouble(random.nextLong()));
            default -> real(type, Math.scalb((double) anyWidth, -random.nextInt(4)));
        };
    }

    private static Object real(Class<?> type, double value) {
        return type == float.class ? (Object) (float) value : (Object) value;
    }

    private static Object integer(Class<?> type, long value) {
        return switch (type.getName()) {
            case "boolean" -> (value & 1) != 0;
            case "byte" -> (byte) value;
            case "short" -> (short) value;
            case "char" -> (char) value;
            case "int" -> (int) value;
            default -> value;
        };
    }
}
