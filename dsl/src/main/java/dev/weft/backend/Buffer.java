package dev.weft.backend;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One allocation, whose start is 16-byte aligned as kernels see it. */
public interface Buffer {
    /**
     * The contents, if the host can address them, as with {@code MemorySegment.ofArray}. The run time then reads and
     * writes them itself, when no command conflicts. Such a buffer must start as zeros, and is never pooled. Any other
     * starts undefined, and may be reused for elements of another type.
     */
    @Nullable
    MemorySegment hostMemory();

    /** Called once, when no command uses the buffer any more. */
    void close();
}
