package dev.weft.processor.ir;

import dev.weft.processor.model.Primitive;

/** The types that expressions have. As on the JVM, {@code byte}, {@code short} and {@code char} are ints. */
public enum Type {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE;

    public static Type of(Primitive primitive) {
        return valueOf(primitive.promoted().name());
    }

    public Primitive primitive() {
        return Primitive.valueOf(name());
    }

    public boolean isInteger() {
        return this == INT || this == LONG;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    public int bits() {
        return primitive().bytes() * Byte.SIZE;
    }

    @Override
    public String toString() {
        return primitive().keyword();
    }
}
