package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_MEMHOSTALLOC_DEVICEMAP;

import dev.weft.backend.Buffer;
import dev.weft.backend.common.DriverBuffer;
import dev.weft.internal.driver.Downcall;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Memory on the GPU, or pinned on the host. Addressing is unified, so kernels and copies find either by its address. */
final class CudaBuffer implements DriverBuffer {
    private final long address;
    private final @Nullable MemorySegment hostMemory;
    private final Runnable free;

    CudaBuffer(long address, @Nullable MemorySegment hostMemory, Runnable free) {
        this.address = address;
        this.hostMemory = hostMemory;
        this.free = free;
    }

    static CudaBuffer onDevice(Context context, long bytes) {
        long address = context.create(Cu.cuMemAlloc_v2, bytes);
        return new CudaBuffer(address, null, () -> context.release(Cu.cuMemFree_v2, address));
    }

    /** It starts as zeros. */
    static CudaBuffer pinned(Context context, long bytes) {
        long address = context.create(Cu.cuMemHostAlloc, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
        return new CudaBuffer(
                address,
                Downcall.Memory.ALL.asSlice(address, bytes).fill((byte) 0),
                () -> context.release(Cu.cuMemFreeHost, address));
    }

    static long addressOf(Buffer buffer, long offset) {
        return ((CudaBuffer) buffer).address + offset;
    }

    @Override
    public long handle() {
        return address;
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public @Nullable MemorySegment hostMemory() {
        return hostMemory;
    }

    /** The driver first waits for all of the GPU's work, which is why the run time's pool matters here. */
    @Override
    public void close() {
        free.run();
    }
}
