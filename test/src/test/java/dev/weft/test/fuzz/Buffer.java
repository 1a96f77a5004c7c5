package dev.weft.test.fuzz;

import dev.weft.test.fuzz.Type.Primitive;
import java.util.List;
import java.util.Locale;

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

    String declaration() {
        return stem + "Array " + this;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
