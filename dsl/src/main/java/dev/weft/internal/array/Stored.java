package dev.weft.internal.array;

import java.lang.foreign.MemorySegment;

/** How values of one type are kept in memory. */
interface Stored {
    int bytes();

    default int alignment() {
        return bytes();
    }

    Object read(MemorySegment memory, long offset);

    void write(MemorySegment memory, long offset, Object value);
}
