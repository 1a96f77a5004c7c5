package dev.weft.backend;

import java.lang.foreign.MemorySegment;

/** The type of the Java array that holds a buffer's data, on a device that keeps it in the heap. */
public enum Carrier {
    /** Also for records. */
    BYTE(1),
    /** Also for 16-bit floats. */
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8);

    private final int bytes;

    Carrier(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    /** A segment over a new Java array of this type. */
    public MemorySegment newArray(int length) {
        return switch (this) {
            case BYTE -> MemorySegment.ofArray(new byte[length]);
            case SHORT -> MemorySegment.ofArray(new short[length]);
            case INT -> MemorySegment.ofArray(new int[length]);
            case LONG -> MemorySegment.ofArray(new long[length]);
            case FLOAT -> MemorySegment.ofArray(new float[length]);
            case DOUBLE -> MemorySegment.ofArray(new double[length]);
        };
    }
}
