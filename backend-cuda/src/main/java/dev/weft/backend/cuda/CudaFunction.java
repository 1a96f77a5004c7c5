package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;

import dev.weft.backend.common.system.NativeWords;
import java.lang.foreign.Arena;

/** A kernel of a module, with the arguments for its next launch. The driver copies those. Not thread-safe. */
final class CudaFunction {
    private final Context context;
    private final long handle;

    /** The address of each argument. */
    private final NativeWords arguments;

    private final NativeWords words;

    CudaFunction(Context context, long module, String name, int parameters) {
        this.context = context;
        arguments = new NativeWords(Math.max(1, parameters));
        words = new NativeWords(parameters);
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

    /** The caller keeps the value there, for as long as it launches. */
    void point(int index, long address) {
        arguments.set(index, address);
    }

    void set(int index, long word) {
        words.set(index, word);
        point(index, words.address() + (long) index * Long.BYTES);
    }

    /** What the driver calls {@code kernelParams}. */
    long arguments() {
        return arguments.address();
    }
}
