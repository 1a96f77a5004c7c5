package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.zeMemGetAddressRange;
import static dev.weft.backend.levelzero.Ze.zeMemGetAllocProperties;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.backend.Buffer;
import dev.weft.backend.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory that Weft has in common with the libraries that were given its context. */
record LevelZeroSharedMemory(Context context, Allocator allocator) implements SharedMemory {
    private static final int TYPE_UNKNOWN = 0;
    private static final int TYPE_HOST = 1;

    @Override
    public long addressOf(Buffer buffer) {
        return UnifiedMemory.address(buffer, 0);
    }

    @Override
    public Buffer wrap(long address, long bytes, Runnable release) {
        try (Arena arena = Arena.ofConfined()) {
            Fields properties = Struct.MEMORY_ALLOCATION_PROPERTIES.in(arena);
            long device = context.create(zeMemGetAllocProperties, context.handle, address, properties.address());
            if (properties.get("type") == TYPE_UNKNOWN) {
                throw new IllegalArgumentException(
                        "it is not allocated in this device's context, which a NativeQueue gives");
            } else if (properties.get("type") == TYPE_HOST) {
                throw new IllegalArgumentException("it is the host's memory");
            } else if (device != 0 && device != context.device.handle()) {
                throw new IllegalArgumentException("it is on another device");
            }
            MemorySegment start = arena.allocate(JAVA_LONG);
            long size = context.create(zeMemGetAddressRange, context.handle, address, start.address());
            long room = start.get(JAVA_LONG, 0) + size - address;
            if (bytes > room) {
                throw new IllegalArgumentException("its allocation ends after " + room + " bytes");
            }
        }
        return allocator.wrapped(address, bytes, release);
    }
}
