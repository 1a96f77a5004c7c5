package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;

import dev.weft.backend.common.system.NativeWords;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A kernel of a module, with the arguments for its next launch. The driver copies those. Not thread-safe. */
final class CudaFunction {
    private final Context context;
    private final long handle;

    /** The address of each argument. */
    private final NativeWords arguments;

    /** Where each argument is kept, by its index. They are made when first set. */
    private final @Nullable MemorySegment[] values;

    private final Arena arena = Arena.ofAuto();

    CudaFunction(Context context, long module, String name, int parameters) {
        this.context = context;
        arguments = new NativeWords(Math.max(1, parameters));
        values = new MemorySegment[parameters];
        try (Arena text = Arena.ofConfined()) {
            handle = context.create(
                    Cu.cuModuleGetFunction, module, text.allocateFrom(name).address());
        }
    }

    long handle() {
        return handle;
    }

    int attribute(int name) {
        return (int) context.create(Cu.cuFuncGetAttribute, name, handle);
    }

    /** Without this, a launch may have only 48 KiB. */
    void allowSharedBytes(long dynamic) {
        context.call(Cu.cuFuncSetAttribute, handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, dynamic);
    }

    /** The memory of an argument, which always has the same size. */
    MemorySegment argument(int index, long bytes) {
        MemorySegment value = values[index];
        if (value == null) {
            value = arena.allocate(bytes, 16);
            values[index] = value;
            arguments.set(index, value.address());
        }
        return value;
    }

    /** What the driver calls {@code kernelParams}. */
    long arguments() {
        return arguments.address();
    }
}
