package dev.weft.internal.memory;

import dev.weft.backend.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Freed buffers kept for reuse, since drivers are slow to allocate. Guarded by the device's lock. */
final class BufferPool {
    private static final int MAX_BUFFERS = 256;

    private final long maxBytes;
    private final List<Sized> oldestFirst = new ArrayList<>();
    private long bytes;

    record Sized(Buffer buffer, long bytes) {}

    BufferPool(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** The newest buffer that holds so many bytes and wastes no more than an eighth. */
    @Nullable
    Sized take(long wanted) {
        for (int index = oldestFirst.size() - 1; index >= 0; index--) {
            long size = oldestFirst.get(index).bytes();
            if (size >= wanted && size - wanted <= size / 8) {
                bytes -= size;
                return oldestFirst.remove(index);
            }
        }
        return null;
    }

    /** Keeps a buffer if it can, and adds to {@code evicted} whatever has no room. */
    void put(Sized buffer, List<Sized> evicted) {
        if (buffer.bytes() > maxBytes) {
            evicted.add(buffer);
            return;
        }
        oldestFirst.add(buffer);
        bytes += buffer.bytes();
        while (bytes > maxBytes || oldestFirst.size() > MAX_BUFFERS) {
            bytes -= oldestFirst.getFirst().bytes();
            evicted.add(oldestFirst.removeFirst());
        }
    }

    List<Sized> contents() {
        return oldestFirst;
    }

    void evictAll(List<Sized> evicted) {
        evicted.addAll(oldestFirst);
        oldestFirst.clear();
        bytes = 0;
    }
}
