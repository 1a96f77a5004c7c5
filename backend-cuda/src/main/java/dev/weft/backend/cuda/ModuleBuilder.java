package dev.weft.backend.cuda;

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
import java.util.concurrent.atomic.AtomicReference;

/** Has the driver assemble PTX, through the cache of binaries. */
final class ModuleBuilder {
    private static final int LOG_BYTES = 16 * 1024;

    private final Context context;
    private final BinaryCache cache;

    ModuleBuilder(Context context, BinaryCache cache) {
        this.context = context;
        this.cache = cache;
    }

    /** Returns a module. {@code name} is for messages. */
    long build(String name, byte[] ptx) {
        PhysicalDevice device = context.device;
        AtomicReference<byte[]> cubin = new AtomicReference<>(new byte[0]);
        return cache.build(
                ptx,
                "",
                () -> device.facts().driver() + " " + release() + " sm_" + device.capability(),
                () -> load(cubin.updateAndGet(_ -> assemble(name, ptx))),
                this::load,
                _ -> Optional.of(cubin.get()));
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

    private long load(byte[] cubin) {
        try (Arena arena = Arena.ofConfined()) {
            return context.create(
                    Cu.cuModuleLoadDataEx, terminated(arena, cubin).address(), 0, 0, 0);
        }
    }

    private static MemorySegment terminated(Arena arena, byte[] bytes) {
        return arena.allocate(bytes.length + 1L, 16).copyFrom(MemorySegment.ofArray(bytes));
    }
}
