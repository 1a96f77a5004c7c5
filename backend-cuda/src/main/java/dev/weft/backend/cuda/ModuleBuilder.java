package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_NO_BINARY_FOR_GPU;
import static dev.weft.backend.cuda.Constants.CU_JIT_ERROR_LOG_BUFFER;
import static dev.weft.backend.cuda.Constants.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static dev.weft.backend.cuda.Constants.CU_JIT_GENERATE_LINE_INFO;
import static dev.weft.backend.cuda.Constants.CU_JIT_INPUT_PTX;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceException;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.backend.common.build.BuildLog;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.Downcall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;

/** Has the driver assemble PTX, through the cache of binaries. Modules last until the device closes. */
final class ModuleBuilder {
    private static final int LOG_BYTES = 16 * 1024;
    private static final String RELEASE = release();

    private final Context context;
    private final BinaryCache cache;
    private final Queue<Long> loaded = new ConcurrentLinkedQueue<>();

    ModuleBuilder(Context context, BinaryCache cache) {
        this.context = context;
        this.cache = cache;
    }

    /** Returns a module. {@code name} is for messages. */
    long build(String name, byte[] ptx) {
        AtomicReference<byte[]> cubin = new AtomicReference<>(new byte[0]);
        return cache.build(
                ptx,
                "",
                this::identity,
                () -> require(load(cubin.updateAndGet(_ -> assemble(name, ptx)))),
                binary -> require(load(binary)),
                _ -> Optional.of(cubin.get()));
    }

    /** What code in the cache must have been made for. */
    String identity() {
        return context.device.facts().driver() + " " + RELEASE + " sm_" + context.device.capability();
    }

    /** The API's version stays the same when the assembler is mended, but Linux tells the driver's release. */
    private static String release() {
        try {
            return Files.readString(Path.of("/proc/driver/nvidia/version"));
        } catch (IOException absent) {
            return "";
        }
    }

    /** Only the driver's linker hands out the binary that it has made. */
    private byte[] assemble(String name, byte[] ptx) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment log = arena.allocate(LOG_BYTES + 1);
            long options = arena.allocateFrom(
                            JAVA_INT,
                            CU_JIT_ERROR_LOG_BUFFER,
                            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                            CU_JIT_GENERATE_LINE_INFO)
                    .address();
            long values =
                    arena.allocateFrom(JAVA_LONG, log.address(), LOG_BYTES, 1).address();
            long link = Driver.receive(created -> context.call(Cu.cuLinkCreate_v2, 3, options, values, created[0]));
            try {
                MemorySegment text = terminated(arena, ptx);
                context.call(
                        Cu.cuLinkAddData_v2,
                        link,
                        CU_JIT_INPUT_PTX,
                        text.address(),
                        text.byteSize(),
                        arena.allocateFrom(name).address(),
                        0,
                        0,
                        0);
                MemorySegment size = arena.allocate(JAVA_LONG);
                long cubin = Driver.receive(made -> context.call(Cu.cuLinkComplete, link, made[0], size.address()));
                return Downcall.Memory.ALL
                        .asSlice(cubin, size.get(JAVA_LONG, 0))
                        .toArray(JAVA_BYTE);
            } catch (DeviceException e) {
                throw log.getString(0).isEmpty()
                        ? e
                        : BuildLog.failure((DeviceFacts) context.device.facts(), name, "", log.getString(0), e);
            } finally {
                context.release(Cu.cuLinkDestroy, link);
            }
        }
    }

    /** Returns a module, or none if the cubin is for another GPU. */
    OptionalLong load(byte[] cubin) {
        context.requireUsable();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment module = arena.allocate(JAVA_LONG);
            int status = context.attempt(
                    Cu.cuModuleLoadDataEx,
                    module.address(),
                    terminated(arena, cubin).address(),
                    0,
                    0,
                    0);
            if (status == CUDA_ERROR_NO_BINARY_FOR_GPU) {
                return OptionalLong.empty();
            }
            context.check(status, Cu.cuModuleLoadDataEx);
            loaded.add(module.get(JAVA_LONG, 0));
            return OptionalLong.of(module.get(JAVA_LONG, 0));
        }
    }

    private long require(OptionalLong module) {
        return module.orElseThrow(
                () -> context.device.driver().failure(CUDA_ERROR_NO_BINARY_FOR_GPU, Cu.cuModuleLoadDataEx));
    }

    void close() {
        loaded.forEach(module -> context.release(Cu.cuModuleUnload, module));
    }

    private static MemorySegment terminated(Arena arena, byte[] bytes) {
        return arena.allocate(bytes.length + 1L, 16).copyFrom(MemorySegment.ofArray(bytes));
    }
}
