package dev.weft.internal.memory;

import dev.weft.internal.queue.DeviceContext;
import dev.weft.internal.queue.Recording;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** All that a device has for memory. */
public final class DeviceMemory {
    public final DeviceAllocator allocator;
    final DeviceContext device;
    final Staging staging;
    final Transfers transfers;
    final Map<MemorySegment.Scope, PinnedArena> pinnedArenas = new ConcurrentHashMap<>();

    /** The device that users hold, which its arrays keep from being dropped. */
    public interface Owner {
        DeviceMemory memory();
    }

    public DeviceMemory(DeviceContext device) {
        this.device = device;
        allocator = new DeviceAllocator(device);
        staging = new Staging(device, allocator);
        transfers = new Transfers(this);
    }

    /** The graph that this thread is recording on the device, if any. */
    public @Nullable Recording recording() {
        return device.recording();
    }

    /** Frees all but the pinned arenas. Called without the lock, when all work has ended. */
    public void close() {
        allocator.close();
        staging.close();
    }

    /** Returns false if native code still has a segment of one. */
    public boolean closePinnedArenas() {
        pinnedArenas.values().forEach(PinnedArena::tryClose);
        return pinnedArenas.isEmpty();
    }
}
