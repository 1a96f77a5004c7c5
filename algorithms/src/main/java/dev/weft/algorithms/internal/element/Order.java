package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import dev.weft.FloatLike;
import dev.weft.Integral;
import dev.weft.Num;

/** Integers that are ordered as {@code Arrays.sort} orders values: -0 before 0, and every NaN equal and last. */
@DeviceCode
public final class Order {
    public static final int DIGIT_BITS = 8;
    public static final int DIGITS = 1 << DIGIT_BITS;

    private Order() {}

    /** It fits in an {@code int} unless the value has 64 bits. */
    public static long key(Num<?> value) {
        return value.bytes() == Long.BYTES ? wideKey(value) : narrowKey(value);
    }

    private static int narrowKey(Num<?> value) {
        if (value instanceof Integral<?>) {
            return value.intValue();
        }
        int bits = Float.floatToRawIntBits(value.floatValue());
        return value.isNaN() ? Integer.MAX_VALUE : bits ^ (bits >> 31 >>> 1);
    }

    private static long wideKey(Num<?> value) {
        long bits = value.toBits();
        return value instanceof Integral<?> ? bits : value.isNaN() ? Long.MAX_VALUE : bits ^ (bits >> 63 >>> 1);
    }

    /** An unsigned number of as many bytes as the value, that ascends as the values do or the other way. */
    public static long rank(Num<?> value, boolean descending) {
        int spare = Long.SIZE - Byte.SIZE * value.bytes();
        long key = value instanceof FloatLike<?> && value.bytes() == Short.BYTES ? halfKey(value) : key(value);
        return (((descending ? ~key : key) << spare) ^ Long.MIN_VALUE) >>> spare;
    }

    private static int halfKey(Num<?> value) {
        int bits = (short) value.toBits();
        return value.isNaN() ? Short.MAX_VALUE : bits ^ ((bits >> 15) & Short.MAX_VALUE);
    }

    /** A digit of a value's key. Flipping the sign makes the digits of negative keys come first. */
    public static int digit(Num<?> value, int shift) {
        return value.bytes() == Long.BYTES
                ? (int) ((wideKey(value) ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1)
                : ((narrowKey(value) ^ Integer.MIN_VALUE) >>> shift) & (DIGITS - 1);
    }

    /** A value whose key is the greatest. */
    public static <N extends Num<N>> N last(N like) {
        return like instanceof Integral<?> ? like.greatest() : like.valueOf(Float.NaN);
    }
}
