package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL12.nclEnqueueBarrierWithWaitList;
import static org.lwjgl.opencl.CL12.nclEnqueueFillBuffer;
import static org.lwjgl.opencl.CL12.nclEnqueueMarkerWithWaitList;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The calls on a {@code cl_command_queue}, none of which blocks, made under the run time's lock. Those that take {@code
 * withEvent} return an event that the caller must release, or else 0.
 */
final class Commands {
    private static final int PATTERN = Long.BYTES;

    /** An event, then a pattern. */
    private final MemorySegment words = Arena.ofAuto().allocate(JAVA_LONG, 2);

    private final long first;
    private volatile long queue;

    /** Takes over the queue. */
    Commands(long queue) {
        this.first = queue;
        this.queue = queue;
    }

    long queue() {
        return queue;
    }

    boolean hasMoved() {
        return queue != first;
    }

    /** Takes over another queue, and goes on there once the work so far has ended. For one use. */
    void moveTo(long next) {
        long end = 0;
        try {
            end = marker();
            flush();
            waitFor(next, end);
            queue = next;
        } finally {
            if (end != 0) {
                clReleaseEvent(end);
            }
            if (!hasMoved()) {
                clReleaseCommandQueue(next);
            }
        }
    }

    void write(long address, DeviceBuffer target, long offset, long bytes) {
        Status.check(
                nclEnqueueWriteBuffer(queue, target.handle(), CL_FALSE, offset, bytes, address, 0, 0, 0),
                "clEnqueueWriteBuffer");
    }

    long read(DeviceBuffer source, long offset, long address, long bytes, boolean withEvent) {
        Status.check(
                nclEnqueueReadBuffer(
                        queue, source.handle(), CL_FALSE, offset, bytes, address, 0, 0, eventInto(withEvent)),
                "clEnqueueReadBuffer");
        return event();
    }

    void copy(DeviceBuffer source, long sourceOffset, DeviceBuffer target, long targetOffset, long bytes) {
        Status.check(
                nclEnqueueCopyBuffer(
                        queue, source.handle(), target.handle(), sourceOffset, targetOffset, bytes, 0, 0, 0),
                "clEnqueueCopyBuffer");
    }

    long fill(DeviceBuffer target, long offset, long bytes, long pattern, int patternBytes, boolean withEvent) {
        words.set(JAVA_LONG, PATTERN, pattern);
        // CUDA's own fills take at most 4 bytes, so zeros are not passed as a wider pattern.
        int width = pattern == 0 ? Math.min(patternBytes, Integer.BYTES) : patternBytes;
        long from = words.address() + PATTERN;
        int status =
                nclEnqueueFillBuffer(queue, target.handle(), from, width, offset, bytes, 0, 0, eventInto(withEvent));
        Status.check(status, "clEnqueueFillBuffer");
        return event();
    }

    /** Returns the marker's event. */
    long marker() {
        Status.check(nclEnqueueMarkerWithWaitList(queue, 0, 0, eventInto(true)), "clEnqueueMarkerWithWaitList");
        return event();
    }

    void waitFor(long event) {
        waitFor(queue, event);
    }

    private void waitFor(long waiter, long event) {
        words.set(JAVA_LONG, 0, event);
        Status.check(nclEnqueueBarrierWithWaitList(waiter, 1, words.address(), 0), "clEnqueueBarrierWithWaitList");
    }

    private long eventInto(boolean wanted) {
        words.set(JAVA_LONG, 0, 0);
        return wanted ? words.address() : 0;
    }

    private long event() {
        return words.get(JAVA_LONG, 0);
    }

    void flush() {
        Status.check(clFlush(queue), "clFlush");
    }

    void close() {
        clReleaseCommandQueue(first);
        if (hasMoved()) {
            clReleaseCommandQueue(queue);
        }
    }
}
