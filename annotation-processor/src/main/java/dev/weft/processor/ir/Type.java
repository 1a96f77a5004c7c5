package dev.weft.processor.ir;

import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.Primitive;
import java.util.Locale;

/** The type of a value. As on the JVM, {@code byte}, {@code short} and {@code char} are ints. */
public sealed interface Type {
    Scalar BOOLEAN = Scalar.BOOLEAN;
    Scalar INT = Scalar.INT;
    Scalar LONG = Scalar.LONG;
    Scalar FLOAT = Scalar.FLOAT;
    Scalar DOUBLE = Scalar.DOUBLE;

    static Type of(Primitive primitive) {
        return Scalar.valueOf(primitive.promoted().name());
    }

    /** Of a scalar, or of each lane. */
    Primitive primitive();

    int bits();

    boolean isInteger();

    boolean isFloating();

    /** What expressions compute. */
    enum Scalar implements Type {
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE;

        private final Primitive primitive = Primitive.valueOf(name());

        @Override
        public Primitive primitive() {
            return primitive;
        }

        @Override
        public int bits() {
            return primitive.bytes() * Byte.SIZE;
        }

        @Override
        public boolean isInteger() {
            return this == INT || this == LONG;
        }

        @Override
        public boolean isFloating() {
            return this == FLOAT || this == DOUBLE;
        }

        @Override
        public String toString() {
            return primitive.keyword();
        }
    }

    /** What one access moves. It is aligned to its whole size. */
    record Vector(Primitive primitive, int lanes) implements Type {
        /** Of the widest. */
        public static final int BYTES = 16;

        public int bytes() {
            return lanes * primitive.bytes();
        }

        /** Whether every driver's target can move it in one access. */
        public boolean exists() {
            return primitive != Primitive.BOOLEAN && lanes >= 2 && Integer.bitCount(lanes) == 1 && bytes() <= BYTES;
        }

        @Override
        public int bits() {
            return bytes() * Byte.SIZE;
        }

        @Override
        public boolean isInteger() {
            return false;
        }

        @Override
        public boolean isFloating() {
            return false;
        }

        @Override
        public String toString() {
            return primitive.keyword() + lanes;
        }
    }

    /** A matrix that a whole group holds. It exists only until {@code expand-tiles}. */
    record Tile(ArrayClass.Content content, int rows, int columns) implements Type {
        /** What an element is computed as. */
        public Type element() {
            return isNarrowFloat() ? FLOAT : Type.of(primitive());
        }

        public boolean isNarrowFloat() {
            return content == ArrayClass.Content.HALF || content == ArrayClass.Content.BFLOAT16;
        }

        public Tile transposed() {
            return new Tile(content, columns, rows);
        }

        /** What an element is stored as. */
        @Override
        public Primitive primitive() {
            return isNarrowFloat() ? Primitive.SHORT : Primitive.valueOf(content.name());
        }

        @Override
        public int bits() {
            return rows * columns * primitive().bytes() * Byte.SIZE;
        }

        @Override
        public boolean isInteger() {
            return false;
        }

        @Override
        public boolean isFloating() {
            return false;
        }

        public String shape() {
            return rows + " x " + columns;
        }

        @Override
        public String toString() {
            return content.name().toLowerCase(Locale.ROOT) + " " + shape();
        }
    }
}
