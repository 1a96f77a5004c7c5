package dev.weft.benchmarks;

import static dev.weft.benchmarks.RawOpenCl.check;
import static dev.weft.benchmarks.RawOpenCl.checked;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL10.CL_MEM_READ_WRITE;
import static org.lwjgl.opencl.CL10.CL_SUCCESS;
import static org.lwjgl.opencl.CL10.clCreateBuffer;
import static org.lwjgl.opencl.CL10.clCreateCommandQueue;
import static org.lwjgl.opencl.CL10.clCreateContext;
import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueWriteBuffer;
import static org.lwjgl.opencl.CL10.clFinish;

import dev.weft.DeviceInfo;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongToIntFunction;
import java.util.function.ToLongFunction;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL10;

/** The hand-written side: a context and a queue of its own on Weft's device, with nothing of Weft's in between. */
final class RawOpenCl implements AutoCloseable {
    record Buffer(long handle, int floats) {}

    private final RawDevice device;
    private final long context;
    final long queue;
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private final Map<String, RawKernel> kernels = new LinkedHashMap<>();

    /** Weft must have opened the device first: it keeps the driver from taking the JVM's signal handlers as it starts. */
    RawOpenCl(DeviceInfo info) {
        device = RawDevice.matching(info);
        context = create(status -> clCreateContext(null, device.handle(), null, 0, status), CL10::clReleaseContext);
        queue = create(
                status -> clCreateCommandQueue(context, device.handle(), 0, status), CL10::clReleaseCommandQueue);
    }

    long buffer(long flags, long bytes) {
        return create(status -> clCreateBuffer(context, flags, bytes, status), CL10::clReleaseMemObject);
    }

    MemorySegment pinned(long bytes) {
        long buffer = buffer(CL_MEM_ALLOC_HOST_PTR, bytes);
        ByteBuffer mapped = Objects.requireNonNull(clEnqueueMapBuffer(
                queue, buffer, true, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, null, null, (int[]) null, null));
        releases.push(() -> check(clEnqueueUnmapMemObject(queue, buffer, mapped, null, null)));
        return MemorySegment.ofBuffer(mapped);
    }

    Buffer allocate(int floats) {
        return new Buffer(buffer(CL_MEM_READ_WRITE, (long) Float.BYTES * floats), floats);
    }

    Buffer upload(float[] values) {
        Buffer buffer = allocate(values.length);
        write(buffer, values);
        return buffer;
    }

    void clear(Buffer buffer) {
        write(buffer, new float[buffer.floats()]);
    }

    private void write(Buffer buffer, float[] values) {
        check(clEnqueueWriteBuffer(queue, buffer.handle(), true, 0, values, null, null));
    }

    float[] read(Buffer buffer) {
        float[] values = new float[buffer.floats()];
        check(clEnqueueReadBuffer(queue, buffer.handle(), true, 0, values, null, null));
        return values;
    }

    /** Builds a kernel from source, and sets its arguments once and for all. */
    RawKernel kernel(String source, String entryPoint, Object... arguments) {
        var kernel = new RawKernel(device, context, queue, source, entryPoint);
        releases.push(kernel::release);
        kernels.put(entryPoint, kernel);
        kernel.setArguments(arguments);
        return kernel;
    }

    /** The kernels built so far, by entry point. */
    Map<String, RawKernel> kernels() {
        return kernels;
    }

    void finish() {
        check(clFinish(queue));
    }

    @Override
    public void close() {
        finish();
        releases.forEach(Runnable::run);
    }

    private long create(ToLongFunction<IntBuffer> creation, LongToIntFunction release) {
        long handle = checked(creation);
        releases.push(() -> check(release.applyAsInt(handle)));
        return handle;
    }

    /** Makes a call that returns a handle, and leaves its status in a buffer. */
    static long checked(ToLongFunction<IntBuffer> creation) {
        IntBuffer status = BufferUtils.createIntBuffer(1);
        long handle = creation.applyAsLong(status);
        check(status.get(0));
        return handle;
    }

    static void check(int status) {
        if (status != CL_SUCCESS) {
            throw new IllegalStateException("OpenCL error " + status + " on the hand-written side");
        }
    }
}
