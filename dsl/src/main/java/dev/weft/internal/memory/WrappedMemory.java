package dev.weft.internal.memory;

import dev.weft.backend.BufferShape;
import dev.weft.backend.SharedMemory;
import dev.weft.internal.queue.Callbacks;
import dev.weft.internal.queue.DeviceContext;
import java.lang.System.Logger.Level;
import java.util.Objects;

/** Memory that another library owns, and what to do once Weft has finished with it. */
public record WrappedMemory(long address, Runnable release) {
    private static final int ALIGNMENT = 16;

    /** Held from the search for overlaps until the memory is tracked. Taken before any device's lock. */
    private static final Object CLAIMING = new Object();

    public WrappedMemory {
        Objects.requireNonNull(release, "release");
    }

    /** Order and the tests for overlap go by allocation, so no byte may be in two. Called without the lock. */
    DeviceAllocator.AllocationState claim(DeviceMemory memory, BufferShape shape, Object owner) {
        DeviceContext device = memory.device;
        device.refuseIfRecording("wrap memory");
        try (var _ = device.visit()) {
            SharedMemory shared = device.sharedMemory();
            requireSuitable(shape, device.facts.maxAllocationBytes());
            long bytes = shape.bytes();
            memory.allocator.sharers().forEach(sharer -> sharer.awaitClosedWraps(shared, address, bytes));
            synchronized (CLAIMING) {
                memory.allocator.sharers().forEach(sharer -> sharer.requireUnused(shared, address, bytes));
                return memory.allocator.adopt(shared.wrap(address, bytes, this::giveBack), bytes, owner);
            }
        } catch (IllegalArgumentException reason) {
            throw new IllegalArgumentException(
                    "Cannot wrap " + shape.elements() + " elements of " + shape.elementBytes() + " bytes at 0x"
                            + Long.toHexString(address) + " on " + device.facts + ": " + reason.getMessage() + ".",
                    reason);
        }
    }

    private void requireSuitable(BufferShape shape, long mostBytes) {
        if (address == 0) {
            throw new IllegalArgumentException("the address is null");
        } else if (address % ALIGNMENT != 0) {
            throw new IllegalArgumentException("the address must be a multiple of " + ALIGNMENT
                    + ", which kernels rely on. Wrap from an earlier one that is, and take a slice");
        } else if (shape.elements() < 1) {
            throw new IllegalArgumentException("there must be at least one element");
        } else if (shape.elements() > mostBytes / shape.elementBytes()) {
            throw new IllegalArgumentException("the limit for one array is " + mostBytes + " bytes");
        }
    }

    /** Nobody is there to catch a failure, and other memory is waiting to be freed. */
    private void giveBack() {
        try {
            Callbacks.run("the release action of a wrapped array", release);
        } catch (Throwable failure) {
            System.getLogger("dev.weft").log(Level.WARNING, "The release action of a wrapped array failed", failure);
        }
    }
}
