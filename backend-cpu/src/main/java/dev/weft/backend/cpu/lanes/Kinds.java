package dev.weft.backend.cpu.lanes;

import java.lang.classfile.TypeKind;
import java.util.Locale;
import java.util.Objects;

/** Facts about primitive types. */
final class Kinds {
    private Kinds() {}

    static boolean isInteger(TypeKind type) {
        return type == TypeKind.INT || type == TypeKind.LONG;
    }

    static boolean isReal(TypeKind type) {
        return type == TypeKind.FLOAT || type == TypeKind.DOUBLE;
    }

    static int bytes(TypeKind type) {
        return switch (type) {
            case BOOLEAN, BYTE -> 1;
            case SHORT, CHAR -> 2;
            case INT, FLOAT -> 4;
            default -> 8;
        };
    }

    static int bits(TypeKind type) {
        return bytes(type) * Byte.SIZE;
    }

    /** What an element is computed as. */
    static TypeKind promoted(TypeKind element) {
        return element == TypeKind.BOOLEAN ? element : element.asLoadable();
    }

    /** The real for an integer, and the integer for a real. */
    static TypeKind ofSameSize(TypeKind type) {
        return switch (type) {
            case INT -> TypeKind.FLOAT;
            case FLOAT -> TypeKind.INT;
            case LONG -> TypeKind.DOUBLE;
            case DOUBLE -> TypeKind.LONG;
            default -> throw new IllegalArgumentException(type + " has no bits to cast");
        };
    }

    static Class<?> classOf(TypeKind type) {
        return Objects.requireNonNull(Class.forPrimitiveName(type.upperBound().displayName()));
    }

    /** As in {@code getInt} and {@code IntVector}. */
    static String capitalised(TypeKind type) {
        return type.name().charAt(0) + type.name().substring(1).toLowerCase(Locale.ROOT);
    }
}
