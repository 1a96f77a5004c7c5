package dev.weft.internal.memory;

import dev.weft.Device;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.backend.Buffer;
import dev.weft.internal.queue.Callbacks;
import dev.weft.internal.threads.Background;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** Hands out the driver's staging memory as segments. Until it is closed, it keeps its device from being dropped. */
public final class PinnedArena implements Arena {
    private final Device device;
    private final DeviceMemory home;
    private final Arena lifetime = Arena.ofShared();
    private final NavigableMap<Long, Buffer> buffersByAddress = new ConcurrentSkipListMap<>();

    /** Shared by allocations and copies, which closing waits for. Taken before the device's lock. */
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    /** Where a segment lies in a buffer, which is not freed until this is closed. */
    record Lease(Buffer buffer, long offset, Lock use) implements AutoCloseable {
        @Override
        public void close() {
            use.unlock();
        }
    }

    private PinnedArena(Device device, DeviceMemory home) {
        this.home = home;
        this.device = device;
    }

    public static Arena open(Device device, DeviceMemory home) {
        try (var _ = home.device.locked()) {
            home.device.requireOpen();
            PinnedArena arena = new PinnedArena(device, home);
            home.pinnedArenas.put(arena.scope(), arena);
            home.device.keepDriver();
            return arena;
        }
    }

    /** Null unless the segment lies in an open arena of the device. */
    static @Nullable Lease lease(DeviceMemory home, MemorySegment segment) {
        PinnedArena arena = segment.isNative() ? home.pinnedArenas.get(segment.scope()) : null;
        return arena == null ? null : arena.lease(segment);
    }

    @SuppressWarnings("LockNotBeforeTry") // The lease unlocks.
    private @Nullable Lease lease(MemorySegment segment) {
        use.readLock().lock();
        Map.Entry<Long, Buffer> below = buffersByAddress.floorEntry(segment.address());
        if (below != null) {
            long offset = segment.address() - below.getKey();
            if (segment.byteSize() <= memoryOf(below.getValue()).byteSize() - offset) {
                return new Lease(below.getValue(), offset, use.readLock());
            }
        }
        use.readLock().unlock();
        return null;
    }

    @Override
    public MemorySegment allocate(long bytes, long alignment) {
        if (bytes < 0 || alignment <= 0 || Long.bitCount(alignment) != 1) {
            throw new IllegalArgumentException("Cannot allocate " + bytes + " bytes aligned to " + alignment
                    + ": the size cannot be negative, and the alignment must be a power of two.");
        }
        use.readLock().lock();
        try (var _ = home.device.visit()) {
            if (!scope().isAlive()) {
                throw new IllegalStateException("The arena is closed.");
            }
            return carve(bytes, alignment);
        } finally {
            use.readLock().unlock();
        }
    }

    @SuppressWarnings("restricted")
    private MemorySegment carve(long bytes, long alignment) {
        long limit = device.info().maxAllocationBytes();
        if (bytes > limit - alignment) {
            throw new DeviceOutOfMemoryException("Cannot allocate " + bytes + " bytes of pinned memory, aligned to "
                    + alignment + ", for " + device + ": the limit for both together is " + limit + " bytes.");
        }
        Buffer buffer = Background.offCarrier(() -> home.staging.allocate(bytes + alignment));
        MemorySegment memory = memoryOf(buffer);
        buffersByAddress.put(memory.address(), buffer);
        return memory.asSlice(-memory.address() & (alignment - 1), bytes).reinterpret(lifetime, null);
    }

    private static MemorySegment memoryOf(Buffer buffer) {
        return Objects.requireNonNull(buffer.hostMemory());
    }

    @Override
    public MemorySegment.Scope scope() {
        return lifetime.scope();
    }

    @Override
    public void close() {
        Callbacks.refuseReentry();
        if (!tryClose()) {
            throw new IllegalStateException("Cannot close a pinned arena of " + device
                    + " while I/O or a native call is using one of its segments. Close it when that has ended.");
        }
    }

    /** Returns false, and frees nothing, while native code has a segment. */
    boolean tryClose() {
        use.writeLock().lock();
        try {
            if (scope().isAlive()) {
                if (!endLifetime()) {
                    return false;
                }
                List<Buffer> buffers = List.copyOf(buffersByAddress.values());
                buffersByAddress.clear();
                try (var _ = home.device.locked()) {
                    home.device.release(() -> {
                        buffers.forEach(Buffer::close);
                        home.device.letGoOfDriver();
                    });
                }
                home.pinnedArenas.remove(scope());
            }
            return true;
        } finally {
            use.writeLock().unlock();
        }
    }

    private boolean endLifetime() {
        try {
            lifetime.close();
            return true;
        } catch (IllegalStateException acquired) {
            return false;
        }
    }
}
