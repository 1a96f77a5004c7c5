package dev.weft.internal.array;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** How values of one type are kept in memory. */
interface Stored {
    int bytes();

    default int alignment() {
        return bytes();
    }

    <T> T accept(LayoutVisitor<T> visitor);

    Object read(MemorySegment memory, long offset);

    void write(MemorySegment memory, long offset, Object value);

    /** Changes a stored value from one byte order to the other. */
    default void reverseBytes(MemorySegment memory, long offset) {
        for (long low = offset, high = offset + bytes() - 1; low < high; low++, high--) {
            byte first = memory.get(JAVA_BYTE, low);
            memory.set(JAVA_BYTE, low, memory.get(JAVA_BYTE, high));
            memory.set(JAVA_BYTE, high, first);
        }
    }
}
