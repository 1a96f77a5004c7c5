package dev.weft.test.fuzz;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.ShortArray;
import dev.weft.test.fuzz.Type.Primitive;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The arrays that every random kernel takes. Each item owns one row of each, so that no access races. */
enum Buffer {
    BYTES("Byte", Primitive.BYTE),
    SHORTS("Short", Primitive.SHORT),
    INTS("Int", Primitive.INT),
    LONGS("Long", Primitive.LONG),
    HALVES("Half", Primitive.FLOAT),
    BFLOATS("BFloat16", Primitive.FLOAT),
    FLOATS("Float", Primitive.FLOAT),
    DOUBLES("Double", Primitive.DOUBLE);

    static final List<Buffer> ALL = List.of(values());
    static final int ROWS = 128;
    static final int ROW_LENGTH = Type.Array.LENGTH;

    final String stem;
    final Primitive element;

    Buffer(String stem, Primitive element) {
        this.stem = stem;
        this.element = element;
    }

    boolean hasAtomics() {
        return element.isPromoted() && stem.equals(element.capitalized());
    }

    /** Whether it converts its elements to and from {@code float}. */
    boolean isPacked() {
        return this == HALVES || this == BFLOATS;
    }

    int bytes() {
        return switch (this) {
            case BYTES -> 1;
            case SHORTS, HALVES, BFLOATS -> 2;
            case INTS, FLOATS -> 4;
            case LONGS, DOUBLES -> 8;
        };
    }

    /** The record that generic kernels have for its elements. */
    String number() {
        return (this == BFLOATS ? "BF" : element.isIntegral() ? "I" : "F") + bytes() * Byte.SIZE;
    }

    /** As in {@code asHalves}. */
    String plural() {
        return this == HALVES ? "Halves" : stem + "s";
    }

    /** The record that a 16-byte access moves. */
    String vector() {
        return element.capitalized() + 16 / bytes();
    }

    String declaration() {
        return stem + "Array " + this;
    }

    DeviceArray upload(Device device, Values values) {
        return upload(device, values::boxed, ROWS * ROW_LENGTH);
    }

    DeviceArray upload(Device device, Function<Primitive, Object> values, int length) {
        Object data = Array.newInstance(Class.forPrimitiveName(element.toString()), length);
        for (int i = 0; i < length; i++) {
            Array.set(data, i, values.apply(element));
        }
        return switch (this) {
            case BYTES -> ByteArray.of(device, (byte[]) data);
            case SHORTS -> ShortArray.of(device, (short[]) data);
            case INTS -> IntArray.of(device, (int[]) data);
            case LONGS -> LongArray.of(device, (long[]) data);
            case HALVES -> HalfArray.of(device, (float[]) data);
            case BFLOATS -> BFloat16Array.of(device, (float[]) data);
            case FLOATS -> FloatArray.of(device, (float[]) data);
            case DOUBLES -> DoubleArray.of(device, (double[]) data);
        };
    }

    /** The elements, boxed. */
    static List<Object> download(DeviceArray array) {
        try {
            Object data = array.getClass().getMethod("toArray").invoke(array);
            return IntStream.range(0, Array.getLength(data))
                    .mapToObj(i -> Array.get(data, i))
                    .toList();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
