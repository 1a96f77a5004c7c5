package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.*;

import dev.weft.DeviceException;
import dev.weft.internal.driver.Downcall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Executor;

/** Allocates a context's memory, all of it resident, so that a shortage shows at once and not in some later launch. */
final class Allocator {
    private static final int ALIGNMENT = 64;
    private static final int RELAX_MAX_SIZE = 1;
    private static final int BLOCKING_FREE = 1;

    private final Context context;
    private final Executor frees;

    /** {@code frees} decides when memory really goes back to the driver. */
    Allocator(Context context, Executor frees) {
        this.context = context;
        this.frees = frees;
    }

    UnifiedMemory onDevice(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            long description = describe(Struct.DEVICE_MEM_ALLOC_DESC, bytes, arena);
            long address = context.create(zeMemAllocDevice, context.handle, description, bytes, ALIGNMENT, device());
            return new UnifiedMemory(residentOrFreed(address, bytes), null, () -> free(address));
        }
    }

    UnifiedMemory onHost(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            long description = describe(Struct.HOST_MEM_ALLOC_DESC, bytes, arena);
            return zeroed(context.create(zeMemAllocHost, context.handle, description, bytes, ALIGNMENT), bytes);
        }
    }

    /**
     * Only for an integrated GPU, where nothing moves. A discrete one's driver migrates shared memory from a handler
     * of {@code SIGSEGV}, which the JVM needs for itself.
     */
    UnifiedMemory shared(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            long onDevice = describe(Struct.DEVICE_MEM_ALLOC_DESC, bytes, arena);
            long onHost = Struct.HOST_MEM_ALLOC_DESC.in(arena).address();
            return zeroed(
                    context.create(zeMemAllocShared, context.handle, onDevice, onHost, bytes, ALIGNMENT, device()),
                    bytes);
        }
    }

    /** Its owner is likely to free it in {@code release}, so that waits as Weft's own frees do. */
    UnifiedMemory wrapped(long address, long bytes, Runnable release) {
        makeResident(address, bytes);
        return new UnifiedMemory(address, null, () -> frees.execute(release));
    }

    private long device() {
        return context.device.handle();
    }

    private long describe(Struct kind, long bytes, Arena arena) {
        Fields relaxed = Struct.RELAXED_ALLOCATION_LIMITS_EXP_DESC.in(arena).set("flags", RELAX_MAX_SIZE);
        return kind.in(arena)
                .chainIf(bytes > context.device.ordinaryAllocationBytes(), relaxed)
                .address();
    }

    private UnifiedMemory zeroed(long address, long bytes) {
        MemorySegment memory = Downcall.Memory.ALL.asSlice(residentOrFreed(address, bytes), bytes);
        return new UnifiedMemory(address, memory.fill((byte) 0), () -> free(address));
    }

    /**
     * Intel's driver has nothing to make memory resident with when it simulates a GPU, and says that it is not
     * initialised. Kernels reach memory only through their arguments, which it makes resident at each launch.
     */
    private void makeResident(long address, long bytes) {
        int result = context.attempt(zeContextMakeMemoryResident, context.handle, device(), address, bytes);
        if (result != Result.ERROR_UNINITIALIZED.code) {
            context.check(result, zeContextMakeMemoryResident);
        }
    }

    private long residentOrFreed(long address, long bytes) {
        try {
            makeResident(address, bytes);
            return address;
        } catch (DeviceException e) {
            context.release(zeMemFree, context.handle, address); // No work can have seen it.
            throw e;
        }
    }

    private void free(long address) {
        frees.execute(() -> {
            if (context.device.hasBlockingFree()) {
                try (Arena arena = Arena.ofConfined()) {
                    Fields policy = Struct.MEMORY_FREE_EXT_DESC.in(arena).set("freePolicy", BLOCKING_FREE);
                    context.release(zeMemFreeExt, context.handle, policy.address(), address);
                }
            } else {
                context.release(zeMemFree, context.handle, address);
            }
        });
    }
}
