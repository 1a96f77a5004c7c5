package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.nclCreateUserEvent;

import dev.weft.DeviceException;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.Program;
import dev.weft.backend.gpu.CallingConvention.Extras;
import dev.weft.backend.gpu.Libc;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.backend.spirv.SpirvCode;
import dev.weft.backend.spirv.SpirvFeature;
import dev.weft.backend.support.BinaryCache;
import dev.weft.backend.support.DeviceFacts;
import dev.weft.backend.support.ForeignCode;
import dev.weft.backend.support.ForeignCompiler;
import java.lang.foreign.Arena;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.lwjgl.system.Platform;

/** An open OpenCL device. */
final class OpenClDevice implements DriverDevice, ForeignCompiler {
    private static final String TARGET = "opencl-c";

    private final PhysicalDevice physical;
    private final boolean prefersSpirv;
    private final long context;
    private final ProgramBuilder builder;
    private final FillKernel fillKernel;
    private final Queue<SourceProgram> sources = new ConcurrentLinkedQueue<>();

    /** For mapping and committing buffers, which must not wait behind kernels. */
    private final long serviceQueue;

    OpenClDevice(PhysicalDevice physical, Optional<BinaryCache> cache, boolean prefersSpirv) {
        this.prefersSpirv = prefersSpirv;
        this.physical = physical;
        context = physical.retainContext();
        builder = new ProgramBuilder(physical, context, cache.filter(_ -> !quirks().cachesBuilds()));
        fillKernel = new FillKernel(builder);
        serviceQueue = createQueue(0);
    }

    Quirks quirks() {
        return physical.quirks();
    }

    FillKernel fillKernel() {
        return fillKernel;
    }

    /** The caller must release it. */
    long newUserEvent() {
        return Status.create("clCreateUserEvent", status -> nclCreateUserEvent(context, status));
    }

    void noteFailure() {
        physical.distrust(context);
    }

    @Override
    public Buffer allocate(BufferShape shape) {
        if (shape.bytes() > quirks().fillLimit()) {
            fillKernel.build();
        }
        DeviceBuffer buffer = allocatePlain(shape.bytes());
        if (quirks().commitsLazily()) {
            commit(buffer);
        }
        return buffer;
    }

    DeviceBuffer allocateForReports(long bytes) {
        return quirks().packsArguments() ? DeviceBuffer.addressable(context, bytes) : allocatePlain(bytes);
    }

    private DeviceBuffer allocatePlain(long bytes) {
        return new DeviceBuffer(context, createBuffer(CL_MEM_READ_WRITE, bytes), 0);
    }

    private void commit(DeviceBuffer buffer) {
        try (Arena arena = Arena.ofConfined()) {
            long zero = arena.allocate(1).address();
            int status = nclEnqueueWriteBuffer(serviceQueue, buffer.handle(), CL_TRUE, 0, 1, zero, 0, 0, 0);
            if (status != CL_SUCCESS) {
                buffer.close();
                DeviceException failure = Status.failure(status, "clEnqueueWriteBuffer");
                throw status == CL_OUT_OF_RESOURCES
                        ? new DeviceOutOfMemoryException("The driver is out of resources.", failure)
                        : failure;
            }
        }
    }

    @Override
    public PinnedBuffer allocateStaging(long bytes) {
        return PinnedBuffer.map(serviceQueue, createBuffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes), bytes);
    }

    private long createBuffer(long flags, long bytes) {
        return Status.create("clCreateBuffer", status -> nclCreateBuffer(context, flags, bytes, 0, status));
    }

    @Override
    public Program build(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        KernelFacts facts = kernel.facts();
        if (ForeignCode.of(facts) instanceof SourceProgram source) {
            long handle = source.newKernel(facts.name(), subGroupSize);
            return new OpenClProgram(
                    physical, facts, handle, quirks().subGroups(), subGroupSize.isPresent(), Extras.NONE);
        }
        boolean hasOnlySpirv = ForeignCode.of(facts) != null
                || (!kernel.targets().contains(TARGET) && kernel.targets().contains(SpirvCode.TARGET));
        return prefersSpirv
                        || (hasOnlySpirv && !physical.facts().spirvVersions().isEmpty())
                ? fromSpirv(kernel, rank, subGroupSize)
                : fromSource(kernel, rank, subGroupSize);
    }

    @Override
    public ForeignCode compile(DeviceFacts device, String source, String options) {
        SourceProgram program = new SourceProgram(physical, device, builder, source, options);
        sources.add(program);
        return program;
    }

    private Program fromSpirv(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        Set<SpirvFeature> features = quirks().spirvFeatures();
        long handle = builder.buildSpirv(
                kernel.facts().name(),
                SpirvCode.prepare(kernel, rank, subGroupSize, features),
                BuildOptions.forSpirv(quirks(), kernel.facts()),
                kernel.entryPoint(SpirvCode.TARGET));
        boolean hasSingleLanes = !features.contains(SpirvFeature.SUB_GROUPS) && ForeignCode.of(kernel.facts()) == null;
        SubGroups subGroups = hasSingleLanes ? SubGroups.NONE : quirks().subGroups();
        return new OpenClProgram(physical, kernel.facts(), handle, subGroups, subGroupSize.isPresent(), Extras.NONE);
    }

    private Program fromSource(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        byte[] source = kernel.code(TARGET);
        String options = BuildOptions.of(quirks(), kernel.facts(), source, rank, subGroupSize);
        long handle = builder.build(kernel.facts().name(), source, options, kernel.entryPoint(TARGET));
        return new OpenClProgram(
                physical,
                kernel.facts(),
                handle,
                quirks().subGroups(),
                subGroupSize.isPresent(),
                BuildOptions.extras(quirks(), source));
    }

    @Override
    public DriverQueue newQueue() {
        return new OpenClQueue(this, createQueue(0));
    }

    long createQueue(long properties) {
        return Status.create(
                "clCreateCommandQueue",
                status -> nclCreateCommandQueue(context, physical.handle(), properties, status));
    }

    /** The destructor of Intel's CPU runtime waits for every queue, so an endless kernel would hang the exit. */
    @Override
    public void abandon() {
        if (Platform.get() == Platform.LINUX) {
            Libc.skipDestructorsAtExit();
        }
    }

    @Override
    public void close() {
        sources.forEach(SourceProgram::close);
        fillKernel.close();
        clReleaseCommandQueue(serviceQueue);
        clReleaseContext(context);
    }
}
