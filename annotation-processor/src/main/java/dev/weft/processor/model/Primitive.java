package dev.weft.processor.model;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Java's primitive types. A box is held as its primitive, since kernels have no identity. */
public enum Primitive {
    BOOLEAN('Z'),
    BYTE('B'),
    SHORT('S'),
    CHAR('C'),
    INT('I'),
    LONG('J'),
    FLOAT('F'),
    DOUBLE('D');

    private static final Map<String, Primitive> BOXES = Map.of(
            "java.lang.Boolean", BOOLEAN,
            "java.lang.Byte", BYTE,
            "java.lang.Short", SHORT,
            "java.lang.Character", CHAR,
            "java.lang.Integer", INT,
            "java.lang.Long", LONG,
            "java.lang.Float", FLOAT,
            "java.lang.Double", DOUBLE);

    private final char descriptor;

    Primitive(char descriptor) {
        this.descriptor = descriptor;
    }

    public static Optional<Primitive> boxedBy(String className) {
        return Optional.ofNullable(BOXES.get(className));
    }

    public char descriptor() {
        return descriptor;
    }

    public int bytes() {
        return switch (this) {
            case BOOLEAN, BYTE -> 1;
            case SHORT, CHAR -> 2;
            case INT, FLOAT -> 4;
            case LONG, DOUBLE -> 8;
        };
    }

    /** The type that an operand of this type is computed in. */
    public Primitive promoted() {
        return this == BYTE || this == SHORT || this == CHAR ? INT : this;
    }

    /** The type that an operation on this type and another is computed in. */
    public Primitive promotedWith(Primitive other) {
        return (compareTo(other) > 0 ? this : other).promoted();
    }

    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
