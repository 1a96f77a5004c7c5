package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.nclEnqueueNDRangeKernel;
import static org.lwjgl.opencl.CL10.nclSetKernelArg;

import dev.weft.backend.common.abi.KernelArguments;
import dev.weft.backend.common.system.NativeWords;
import java.lang.ref.Reference;

/** Prepares a {@code cl_kernel} and enqueues it, allocating nothing. Not thread-safe. */
final class NdRange implements KernelArguments.Setter {
    private static final int AXES = 3;

    private final long kernel;

    /** The global sizes, then the local ones. */
    private final NativeWords sizes = new NativeWords(2 * AXES);

    NdRange(long kernel) {
        this.kernel = kernel;
    }

    @Override
    public void set(int index, long bytes, long address) {
        Status.check(nclSetKernelArg(kernel, index, bytes, address), "clSetKernelArg");
    }

    void setGroups(int axis, long count, long size) {
        sizes.set(axis, count * size);
        sizes.set(AXES + axis, size);
    }

    /** Returns the driver's status. */
    int enqueue(long queue, int rank) {
        long global = sizes.address();
        try {
            return nclEnqueueNDRangeKernel(queue, kernel, rank, 0, global, global + AXES * Long.BYTES, 0, 0, 0);
        } finally {
            Reference.reachabilityFence(sizes);
        }
    }
}
