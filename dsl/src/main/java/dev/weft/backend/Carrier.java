package dev.weft.backend;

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
}
