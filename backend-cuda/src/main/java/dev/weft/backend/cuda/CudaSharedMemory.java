package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_INVALID_VALUE;
import static dev.weft.backend.cuda.Constants.CU_MEMORYTYPE_DEVICE;
import static dev.weft.backend.cuda.Constants.CU_POINTER_ATTRIBUTE_CONTEXT;
import static dev.weft.backend.cuda.Constants.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
import static dev.weft.backend.cuda.Constants.CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
import static dev.weft.backend.cuda.Constants.CU_POINTER_ATTRIBUTE_RANGE_SIZE;
import static dev.weft.backend.cuda.Constants.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR;

import dev.weft.backend.Buffer;
import dev.weft.backend.SharedMemory;

/** Memory that Weft has in common with the other libraries of a primary context. */
record CudaSharedMemory(Context context) implements SharedMemory {
    @Override
    public long addressOf(Buffer buffer) {
        return CudaBuffer.addressOf(buffer, 0);
    }

    @Override
    public Buffer wrap(long address, long bytes, Runnable release) {
        if (attribute(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) != CU_MEMORYTYPE_DEVICE) {
            throw new IllegalArgumentException("it is the host's memory, or is not allocated");
        }
        long ordinal = attribute(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address);
        if (ordinal != context.device.handle()) {
            throw new IllegalArgumentException("it is on another device, cuda:" + ordinal);
        }
        // Memory from a pool, or that was mapped, belongs to no context.
        long owner = attribute(CU_POINTER_ATTRIBUTE_CONTEXT, address);
        if (owner != 0 && owner != context.handle) {
            throw new IllegalArgumentException("it belongs to another context than the GPU's primary one");
        }
        // Unlike cuMemGetAddressRange, this spans all the mappings of one reservation.
        long size = attribute(CU_POINTER_ATTRIBUTE_RANGE_SIZE, address);
        long room = attribute(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address) + size - address;
        if (size != 0 && bytes > room) {
            throw new IllegalArgumentException("its allocation ends after " + room + " bytes");
        }
        return new CudaBuffer(address, null, () -> context.whileCurrent(release));
    }

    /** Gives 0 if the driver does not know. */
    private long attribute(int name, long address) {
        return Driver.receive(answer -> {
            int status = context.attempt(Cu.cuPointerGetAttribute, answer[0], name, address);
            if (status != CUDA_ERROR_INVALID_VALUE) {
                context.check(status, Cu.cuPointerGetAttribute);
            }
        });
    }
}
