package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.CL_MEM_READ_WRITE;
import static org.lwjgl.opencl.CL10.CL_MEM_USE_HOST_PTR;
import static org.lwjgl.opencl.CL10.clReleaseMemObject;
import static org.lwjgl.opencl.CL10.nclCreateBuffer;
import static org.lwjgl.opencl.CL20.nclSVMAlloc;
import static org.lwjgl.opencl.CL20.nclSVMFree;

import dev.weft.DeviceException;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.backend.common.DriverBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A {@code cl_mem} that only the device reaches. */
record DeviceBuffer(long context, long handle, long address) implements DriverBuffer {
    /** One that lies in shared virtual memory, and so has an address. It may be closed only when no work uses it. */
    static DeviceBuffer addressable(long context, long bytes) {
        long address = nclSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
        if (address == 0) {
            throw new DeviceOutOfMemoryException("clSVMAlloc failed.");
        }
        try {
            long handle = Status.create(
                    "clCreateBuffer", status -> nclCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, address, status));
            return new DeviceBuffer(context, handle, address);
        } catch (DeviceException e) {
            nclSVMFree(context, address);
            throw e;
        }
    }

    @Override
    public @Nullable MemorySegment hostMemory() {
        return null;
    }

    @Override
    public void close() {
        clReleaseMemObject(handle);
        if (address != 0) {
            nclSVMFree(context, address);
        }
    }
}
