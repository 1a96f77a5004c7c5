package dev.weft.internal.memory;

import dev.weft.DeviceOutOfMemoryException;
import dev.weft.backend.Buffer;
import dev.weft.internal.queue.DeviceContext;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** A few buffers that both the host and the device can reach, lent to one transfer at a time. */
public final class Staging {
    /** A buffer has two halves, so that the host copies one while the device copies the other. */
    public static final int HALF_BYTES = 4 << 20;

    private static final int MAX_BUFFERS = 16;

    private final DeviceContext device;
    private final DeviceAllocator allocator;
    private final Semaphore available = new Semaphore(MAX_BUFFERS);
    private final ConcurrentLinkedDeque<Buffer> idle = new ConcurrentLinkedDeque<>();

    Staging(DeviceContext device, DeviceAllocator allocator) {
        this.allocator = allocator;
        this.device = device;
    }

    /** Whether a buffer can be spared for a transfer that may have long to wait. */
    boolean isPlentiful() {
        return available.availablePermits() > MAX_BUFFERS / 2;
    }

    Buffer borrow() {
        available.acquireUninterruptibly();
        try {
            Buffer buffer = idle.pollFirst();
            return buffer != null ? buffer : allocate(2 * HALF_BYTES);
        } catch (RuntimeException | Error e) {
            available.release();
            throw e;
        }
    }

    /** Called without the lock. */
    Buffer allocate(long bytes) {
        try (var visit = device.visit()) {
            return allocator.withRoom(() -> visit.driver().allocateStaging(bytes));
        } catch (DeviceOutOfMemoryException refusal) {
            throw new DeviceOutOfMemoryException(
                    "Cannot allocate " + bytes + " bytes of pinned memory for " + device.facts + ". "
                            + refusal.getMessage(),
                    refusal);
        }
    }

    void giveBack(Buffer buffer) {
        idle.addFirst(buffer);
        available.release();
    }

    void close() {
        idle.forEach(Buffer::close);
        idle.clear();
    }
}
