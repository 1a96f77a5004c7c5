package dev.weft.benchmarks;

import static dev.weft.benchmarks.RawOpenCl.check;
import static dev.weft.benchmarks.RawOpenCl.checked;
import static org.lwjgl.opencl.CL10.CL_PROGRAM_BINARIES;
import static org.lwjgl.opencl.CL10.CL_PROGRAM_BINARY_SIZES;
import static org.lwjgl.opencl.CL10.CL_PROGRAM_BUILD_LOG;
import static org.lwjgl.opencl.CL10.CL_SUCCESS;
import static org.lwjgl.opencl.CL10.clBuildProgram;
import static org.lwjgl.opencl.CL10.clCreateKernel;
import static org.lwjgl.opencl.CL10.clCreateProgramWithSource;
import static org.lwjgl.opencl.CL10.clEnqueueNDRangeKernel;
import static org.lwjgl.opencl.CL10.clGetProgramBuildInfo;
import static org.lwjgl.opencl.CL10.clGetProgramInfo;
import static org.lwjgl.opencl.CL10.clReleaseKernel;
import static org.lwjgl.opencl.CL10.clReleaseProgram;
import static org.lwjgl.opencl.CL10.clSetKernelArg1f;
import static org.lwjgl.opencl.CL10.clSetKernelArg1i;
import static org.lwjgl.opencl.CL10.clSetKernelArg1p;

import java.nio.ByteBuffer;
import org.lwjgl.PointerBuffer;

/** A hand-written kernel, built with the driver's default options. */
final class RawKernel {
    private final long queue;
    private final long program;
    final long kernel;

    RawKernel(RawDevice device, long context, long queue, String source, String entryPoint) {
        this.queue = queue;
        program = checked(status -> clCreateProgramWithSource(context, source, status));
        if (clBuildProgram(program, device.handle(), device.isNvidia() ? "-DNVIDIA" : "", null, 0) != CL_SUCCESS) {
            String log = RawDevice.text(
                    (into, size) -> clGetProgramBuildInfo(program, device.handle(), CL_PROGRAM_BUILD_LOG, into, size));
            throw new IllegalStateException("The driver refused " + entryPoint + ":\n" + log);
        }
        kernel = checked(status -> clCreateKernel(program, entryPoint, status));
    }

    void setArguments(Object... arguments) {
        for (int i = 0; i < arguments.length; i++) {
            check(
                    switch (arguments[i]) {
                        case Integer value -> clSetKernelArg1i(kernel, i, value);
                        case Float value -> clSetKernelArg1f(kernel, i, value);
                        case RawOpenCl.Buffer buffer -> clSetKernelArg1p(kernel, i, buffer.handle());
                        default -> throw new IllegalArgumentException("Not a kernel argument: " + arguments[i]);
                    });
        }
    }

    /** A launch of that many groups, of that shape. */
    Runnable over(int groupsX, int groupsY, int groupSizeX, int groupSizeY) {
        PointerBuffer global = PointerBuffer.allocateDirect(2)
                .put(0, (long) groupsX * groupSizeX)
                .put(1, (long) groupsY * groupSizeY);
        PointerBuffer local = PointerBuffer.allocateDirect(2).put(0, groupSizeX).put(1, groupSizeY);
        return () -> check(clEnqueueNDRangeKernel(queue, kernel, 2, null, global, local, null, null));
    }

    /** What the driver built: PTX, on NVIDIA. */
    byte[] binary() {
        PointerBuffer size = PointerBuffer.allocateDirect(1);
        check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, size, null));
        ByteBuffer binary = ByteBuffer.allocateDirect((int) size.get(0));
        check(clGetProgramInfo(
                program, CL_PROGRAM_BINARIES, PointerBuffer.allocateDirect(1).put(0, binary), null));
        byte[] bytes = new byte[binary.capacity()];
        binary.get(bytes);
        return bytes;
    }

    void release() {
        check(clReleaseKernel(kernel));
        check(clReleaseProgram(program));
    }
}
