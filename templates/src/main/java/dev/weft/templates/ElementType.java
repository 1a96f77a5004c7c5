package dev.weft.templates;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * What templates know of a primitive array type.
 *
 * @param name as in {@code FloatArray}
 * @param plural as in {@code localFloats}
 * @param value the Java type that {@code get} returns
 * @param storage the Java type that holds one element's bits
 * @param bytes the size of an element
 */
public record ElementType(String name, String plural, String value, String storage, int bytes) {
    static final List<ElementType> ALL = List.of(
            new ElementType("Byte", "Bytes", "byte", "byte", 1),
            new ElementType("Short", "Shorts", "short", "short", 2),
            new ElementType("Int", "Ints", "int", "int", 4),
            new ElementType("Long", "Longs", "long", "long", 8),
            new ElementType("Half", "Halves", "float", "short", 2),
            new ElementType("BFloat16", "BFloat16s", "float", "short", 2),
            new ElementType("Float", "Floats", "float", "float", 4),
            new ElementType("Double", "Doubles", "double", "double", 8));

    /** Whether Java computes in this type. These have group operations, and all the atomics. */
    public boolean arithmetic() {
        return bytes >= 4;
    }

    public boolean floating() {
        return value.equals("float") || value.equals("double");
    }

    /** The record that holds one element in generic code. */
    public String num() {
        return (name.equals("BFloat16") ? "BF" : floating() ? "F" : "I") + Byte.SIZE * bytes;
    }

    /** Whether its elements are read and written as {@code float}s. */
    public boolean floatLike() {
        return value.equals("float");
    }

    /** The constant of {@code dev.weft.backend.Carrier} for the storage type. */
    public String carrier() {
        return storage.toUpperCase(Locale.ROOT);
    }

    /** The record that a 16-byte access moves, such as {@code Float8} for halves. */
    public String vector() {
        return Character.toUpperCase(value.charAt(0)) + value.substring(1) + lanes();
    }

    /** The components of that record. */
    public List<String> laneNames() {
        return arithmetic()
                ? List.of("x", "y", "z", "w").subList(0, lanes())
                : IntStream.range(0, lanes()).mapToObj(lane -> "s" + lane).toList();
    }

    /** How many elements a 16-byte access moves. */
    public int lanes() {
        return 16 / bytes;
    }
}
