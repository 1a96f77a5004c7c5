package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL21.nclCreateProgramWithIL;

import dev.weft.backend.common.build.BinaryCache;
import dev.weft.backend.common.build.BuildLog;
import dev.weft.backend.common.intel.IntelDriver;
import dev.weft.backend.common.system.SignalHandlers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Turns OpenCL C or SPIR-V into a {@code cl_kernel}, through the cache of binaries. */
final class ProgramBuilder {
    private final PhysicalDevice device;
    private final long context;
    private final BinaryCache cache;

    ProgramBuilder(PhysicalDevice device, long context, BinaryCache cache) {
        this.device = device;
        this.context = context;
        this.cache = cache;
    }

    /** Returns a kernel, which holds the only reference to its program. */
    long build(String name, byte[] source, String options, String entryPoint) {
        return build(name, source, this::fromSource, options, entryPoint);
    }

    long buildSpirv(String name, byte[] module, String options, String entryPoint) {
        return build(name, module, this::fromSpirv, options, entryPoint);
    }

    private long build(String name, byte[] code, ToLongFunction<byte[]> create, String options, String entryPoint) {
        long program = cache.build(
                code,
                options,
                this::identity,
                () -> built(create.applyAsLong(code), name, options),
                binary -> built(fromBinary(binary), name, options),
                ProgramBuilder::binaryOf);
        try {
            return kernelOf(program, entryPoint);
        } finally {
            clReleaseProgram(program);
        }
    }

    private String identity() {
        boolean isIntel = device.facts().driver().startsWith("Intel");
        return isIntel ? device.identity() + IntelDriver.OPENCL.loadedFiles() : device.identity();
    }

    /** Returns a program, not a kernel, and leaves the cache alone. */
    long buildProgram(String name, byte[] source, String options) {
        return built(fromSource(source), name, options);
    }

    static long kernelOf(long program, String entryPoint) {
        try (Arena arena = Arena.ofConfined()) {
            long function = arena.allocateFrom(entryPoint).address();
            return Status.create("clCreateKernel", error -> nclCreateKernel(program, function, error));
        }
    }

    /** Releases the program if it does not build. */
    private long built(long program, String name, String options) {
        try (Arena arena = Arena.ofConfined()) {
            long devices = pointerTo(arena, device.handle());
            long flags = arena.allocateFrom(options).address();
            int status = SignalHandlers.keptThroughBuild(() -> nclBuildProgram(program, 1, devices, flags, 0, 0));
            if (status == CL_SUCCESS) {
                return program;
            }
            Query build = (query, size, value, returned) ->
                    nclGetProgramBuildInfo(program, device.handle(), query, size, value, returned);
            try {
                throw BuildLog.failure(
                        device.facts(),
                        name,
                        options,
                        build.text(CL_PROGRAM_BUILD_LOG),
                        Status.failure(status, "clBuildProgram"));
            } finally {
                clReleaseProgram(program);
            }
        }
    }

    private long fromSource(byte[] source) {
        try (Arena arena = Arena.ofConfined()) {
            long text = pointerTo(arena, arena.allocateFrom(JAVA_BYTE, source).address());
            long length = pointerTo(arena, source.length);
            return Status.create(
                    "clCreateProgramWithSource",
                    status -> nclCreateProgramWithSource(context, 1, text, length, status));
        }
    }

    private long fromSpirv(byte[] module) {
        try (Arena arena = Arena.ofConfined()) {
            long words = arena.allocate(module.length, Integer.BYTES)
                    .copyFrom(MemorySegment.ofArray(module))
                    .address();
            return Status.create(
                    "clCreateProgramWithIL", status -> nclCreateProgramWithIL(context, words, module.length, status));
        }
    }

    private long fromBinary(byte[] binary) {
        try (Arena arena = Arena.ofConfined()) {
            long devices = pointerTo(arena, device.handle());
            // One byte longer, for a driver whose binary is text and is read up to a zero.
            MemorySegment copy = arena.allocate(binary.length + 1L, Long.BYTES).copyFrom(MemorySegment.ofArray(binary));
            long bytes = pointerTo(arena, copy.address());
            long length = pointerTo(arena, binary.length);
            return Status.create(
                    "clCreateProgramWithBinary",
                    status -> nclCreateProgramWithBinary(context, 1, devices, length, bytes, 0, status));
        }
    }

    static Optional<byte[]> binaryOf(long program) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(JAVA_LONG);
            if (nclGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, Long.BYTES, size.address(), 0) != CL_SUCCESS) {
                return Optional.empty();
            }
            MemorySegment binary = arena.allocate(size.get(JAVA_LONG, 0));
            long target = pointerTo(arena, binary.address());
            return binary.byteSize() > 0
                            && nclGetProgramInfo(program, CL_PROGRAM_BINARIES, Long.BYTES, target, 0) == CL_SUCCESS
                    ? Optional.of(binary.toArray(JAVA_BYTE))
                    : Optional.empty();
        }
    }

    private static long pointerTo(Arena arena, long value) {
        return arena.allocateFrom(JAVA_LONG, value).address();
    }
}
