package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.opencl.CL10.nclEnqueueNDRangeKernel;
import static org.lwjgl.opencl.CL10.nclSetKernelArg;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** Sets the arguments of a {@code cl_kernel} in order, and enqueues it, allocating nothing. Not thread-safe. */
final class KernelArguments {
    private static final int STRUCT_WORDS = 8;
    private static final int GLOBAL_SIZE = STRUCT_WORDS;
    private static final int LOCAL_SIZE = GLOBAL_SIZE + 3;

    private final long kernel;
    private final MemorySegment words = Arena.ofAuto().allocate(JAVA_LONG, LOCAL_SIZE + 3);
    private int next;

    KernelArguments(long kernel) {
        this.kernel = kernel;
    }

    void restart() {
        next = 0;
    }

    /** Adds the low bytes of a word. */
    void add(long word, int bytes) {
        setField(0, word);
        set(bytes, words.address());
    }

    void add(long word) {
        add(word, Long.BYTES);
    }

    void addLocal(long bytes) {
        set(bytes, 0);
    }

    /** Prepares a word for {@link #addStruct}. */
    void setField(int index, long word) {
        words.setAtIndex(JAVA_LONG, index, word);
    }

    /** Adds a struct of eight words. */
    void addStruct() {
        set(STRUCT_WORDS * Long.BYTES, words.address());
    }

    private void set(long bytes, long address) {
        Status.check(nclSetKernelArg(kernel, next++, bytes, address), "clSetKernelArg");
    }

    void setGroups(int axis, long count, long size) {
        words.setAtIndex(JAVA_LONG, GLOBAL_SIZE + axis, count * size);
        words.setAtIndex(JAVA_LONG, LOCAL_SIZE + axis, size);
    }

    /** Returns the driver's status. */
    int enqueue(long queue, int rank) {
        long global = words.address() + GLOBAL_SIZE * Long.BYTES;
        long local = words.address() + LOCAL_SIZE * Long.BYTES;
        try {
            return nclEnqueueNDRangeKernel(queue, kernel, rank, 0, global, local, 0, 0, 0);
        } finally {
            Reference.reachabilityFence(words);
        }
    }
}
