package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_NO_BINARY_FOR_GPU;
import static dev.weft.backend.cuda.Constants.CU_JIT_ERROR_LOG_BUFFER;
import static dev.weft.backend.cuda.Constants.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static dev.weft.backend.cuda.Constants.CU_JIT_GENERATE_LINE_INFO;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceException;
import dev.weft.backend.common.build.BuildLog;
import dev.weft.internal.driver.DeviceFacts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Loads modules, which last until the device closes. */
final class ModuleBuilder {
    private static final int LOG_BYTES = 16 * 1024;

    private final Context context;
    private final Queue<Long> loaded = new ConcurrentLinkedQueue<>();

    ModuleBuilder(Context context) {
        this.context = context;
    }

    /**
     * Returns a module. {@code name} is for messages. The driver caches what it assembles. Its linker would hand out a
     * binary for Weft's cache, but makes relocatable code, which can take twice the registers.
     */
    long build(String name, byte[] ptx) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment log = arena.allocate(LOG_BYTES + 1);
            MemorySegment options = arena.allocateFrom(
                    JAVA_INT, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_GENERATE_LINE_INFO);
            MemorySegment values = arena.allocateFrom(JAVA_LONG, log.address(), LOG_BYTES, 1);
            try {
                return kept(context.create(
                        Cu.cuModuleLoadDataEx, terminated(arena, ptx), 3, options.address(), values.address()));
            } catch (DeviceException e) {
                throw log.getString(0).isEmpty()
                        ? e
                        : BuildLog.failure((DeviceFacts) context.device.facts(), name, "", log.getString(0), e);
            }
        }
    }

    /** Returns a module, or none if the cubin is for another GPU. */
    OptionalLong load(byte[] cubin) {
        context.requireUsable();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment module = arena.allocate(JAVA_LONG);
            int status = context.attempt(Cu.cuModuleLoadDataEx, module.address(), terminated(arena, cubin), 0, 0, 0);
            if (status == CUDA_ERROR_NO_BINARY_FOR_GPU) {
                return OptionalLong.empty();
            }
            context.check(status, Cu.cuModuleLoadDataEx);
            return OptionalLong.of(kept(module.get(JAVA_LONG, 0)));
        }
    }

    private long kept(long module) {
        loaded.add(module);
        return module;
    }

    void close() {
        loaded.forEach(module -> context.release(Cu.cuModuleUnload, module));
    }

    private static long terminated(Arena arena, byte[] bytes) {
        return arena.allocate(bytes.length + 1L, 16)
                .copyFrom(MemorySegment.ofArray(bytes))
                .address();
    }
}
