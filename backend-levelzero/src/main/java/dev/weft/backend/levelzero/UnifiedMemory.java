package dev.weft.backend.levelzero;

import dev.weft.backend.Buffer;
import dev.weft.backend.common.DriverBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Device, host or shared memory. Its handle is its address, which means the same to every command. */
record UnifiedMemory(long handle, @Nullable MemorySegment hostMemory, Runnable free) implements DriverBuffer {
    static long address(Buffer buffer, long offset) {
        return ((UnifiedMemory) buffer).handle + offset;
    }

    @Override
    public void close() {
        free.run();
    }
}
