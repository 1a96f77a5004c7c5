package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.*;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.DeviceException;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.backend.common.build.BuildLog;
import dev.weft.backend.common.intel.IntelDriver;
import dev.weft.backend.common.system.SignalHandlers;
import dev.weft.backend.levelzero.aot.BuildFlags;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;

/** Turns SPIR-V into a module, through the cache of binaries. */
final class ModuleBuilder {
    private static final System.Logger LOG = System.getLogger("dev.weft");
    private static final int FORMAT_SPIRV = 0;
    private static final int FORMAT_NATIVE = 1;

    private final Context context;
    private final AtomicBoolean warned = new AtomicBoolean();

    ModuleBuilder(Context context) {
        this.context = context;
    }

    /** The first of some ahead-of-time binaries that the driver takes. Only it knows which are for this GPU. */
    OptionalLong load(KernelFacts kernel, List<byte[]> binaries) {
        DeviceException refusal = null;
        for (byte[] binary : binaries) {
            try {
                long module = create(kernel.name(), FORMAT_NATIVE, binary, "");
                LOG.log(Level.DEBUG, () -> kernel.name() + " was built ahead of time");
                return OptionalLong.of(module);
            } catch (DeviceException rejected) {
                context.requireUsable();
                LOG.log(Level.DEBUG, () -> "The driver refused a binary of " + kernel.name(), rejected);
                refusal = rejected;
            }
        }
        if (refusal != null && !warned.getAndSet(true)) {
            LOG.log(
                    Level.WARNING,
                    "No ahead-of-time binary of " + kernel.name() + " suits " + context.device.facts()
                            + ", so it is built from SPIR-V, as are any others that the driver refuses. Build them"
                            + " again for this GPU, best with this driver's ocloc. " + refusal.getMessage());
        }
        return OptionalLong.empty();
    }

    long build(KernelFacts kernel, byte[] spirv) {
        String flags = BuildFlags.of(kernel, context.device.facts().maxAllocationBytes() > 1L << 32);
        return BinaryCache.SHARED.build(
                spirv,
                flags,
                () -> context.device.identity() + IntelDriver.LEVEL_ZERO.loadedFiles(),
                () -> create(kernel.name(), FORMAT_SPIRV, spirv, flags),
                binary -> create(kernel.name(), FORMAT_NATIVE, binary, flags),
                module -> fetch(zeModuleGetNativeBinary, module));
    }

    private long create(String name, int format, byte[] code, String flags) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment input = arena.allocate(code.length, Long.BYTES).copyFrom(MemorySegment.ofArray(code));
            long description = Struct.MODULE_DESC
                    .in(arena)
                    .set("format", format)
                    .set("inputSize", code.length)
                    .set("pInputModule", input.address())
                    .set("pBuildFlags", arena.allocateFrom(flags).address())
                    .address();
            MemorySegment module = arena.allocate(JAVA_LONG);
            MemorySegment log = arena.allocate(JAVA_LONG);
            int result = SignalHandlers.keptThroughBuild(() -> context.attempt(
                    zeModuleCreate,
                    context.handle,
                    context.device.handle(),
                    description,
                    module.address(),
                    log.address()));
            String text = takeLog(log.get(JAVA_LONG, 0));
            if (result != Result.SUCCESS.code && !Result.meansLoss(result)) {
                throw BuildLog.failure(
                        context.device.facts(), name, flags, text, Result.failure(result, zeModuleCreate));
            }
            context.check(result, zeModuleCreate);
            return module.get(JAVA_LONG, 0);
        }
    }

    private String takeLog(long log) {
        if (log == 0) {
            return "";
        }
        try {
            return fetch(zeModuleBuildLogGetString, log)
                    .map(text -> new String(text, UTF_8).trim())
                    .orElse("");
        } finally {
            context.release(zeModuleBuildLogDestroy, log);
        }
    }

    /** Calls a function once for a size, and again for so many bytes. */
    private Optional<byte[]> fetch(Ze function, long owner) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(JAVA_LONG);
            if (context.attempt(function, owner, size.address(), 0) != Result.SUCCESS.code) {
                return Optional.empty();
            }
            MemorySegment bytes = arena.allocate(size.get(JAVA_LONG, 0));
            return context.attempt(function, owner, size.address(), bytes.address()) == Result.SUCCESS.code
                    ? Optional.of(bytes.toArray(JAVA_BYTE))
                    : Optional.empty();
        }
    }
}
