package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.*;

import dev.weft.DeviceException;
import dev.weft.backend.Buffer;
import dev.weft.internal.driver.Downcall;
import java.lang.foreign.MemorySegment;

/**
 * Host memory that the driver allocated, mapped for as long as it lives. Reads and writes through it are several times
 * faster than through ordinary memory on a discrete GPU, and do not block.
 */
record PinnedBuffer(long queue, long handle, MemorySegment hostMemory) implements Buffer {
    /** Takes over a buffer created with {@code CL_MEM_ALLOC_HOST_PTR}. */
    static PinnedBuffer map(long queue, long handle, long bytes) {
        try {
            long address = Status.create(
                    "clEnqueueMapBuffer",
                    status -> nclEnqueueMapBuffer(
                            queue, handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, 0, 0, status));
            return new PinnedBuffer(
                    queue, handle, Downcall.Memory.ALL.asSlice(address, bytes).fill((byte) 0));
        } catch (DeviceException e) {
            clReleaseMemObject(handle);
            throw e;
        }
    }

    long address(long offset) {
        return hostMemory.address() + offset;
    }

    @Override
    public void close() {
        nclEnqueueUnmapMemObject(queue, handle, hostMemory.address(), 0, 0, 0);
        clFinish(queue);
        clReleaseMemObject(handle);
    }
}
