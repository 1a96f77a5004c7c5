package dev.weft.backend.cpu.host;

import dev.weft.DeviceOutOfMemoryException;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A Java array, which the JIT vectorises better than native memory. */
public final class HeapBuffer implements Buffer {
    /** JVMs refuse the last few lengths below 2^31. */
    static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private final BufferShape shape;
    private MemorySegment memory;

    HeapBuffer(BufferShape shape) {
        if (shape.carrierLength() > MAX_LENGTH) {
            throw new IllegalArgumentException("This device keeps its data in Java arrays, which hold at most "
                    + MAX_LENGTH + " elements (bytes, for records), not " + shape.carrierLength());
        }
        this.shape = shape;
        this.memory = allocate(shape);
    }

    public BufferShape shape() {
        return shape;
    }

    @Override
    public MemorySegment hostMemory() {
        return memory;
    }

    /** Lets go of the array, since the user may keep the closed object for long. */
    @Override
    public void close() {
        memory = MemorySegment.NULL;
    }

    void fill(long offset, long bytes, long pattern, int patternBytes) {
        MemorySegment range = memory.asSlice(offset, bytes);
        for (int i = 0; i < patternBytes; i++) {
            range.set(ValueLayout.JAVA_BYTE, i, (byte) (pattern >>> (i * Byte.SIZE)));
        }
        // The source of each copy stays small enough to be in the cache.
        long mostAtOnce = 1 << 14;
        for (long filled = patternBytes; filled < bytes; filled += Math.min(filled, mostAtOnce)) {
            MemorySegment.copy(range, 0, range, filled, Math.min(Math.min(filled, mostAtOnce), bytes - filled));
        }
    }

    private static MemorySegment allocate(BufferShape shape) {
        try {
            return shape.carrier().newArray((int) shape.carrierLength());
        } catch (OutOfMemoryError full) {
            throw new DeviceOutOfMemoryException("The Java heap has no room; -Xmx sets its size", full);
        }
    }
}
