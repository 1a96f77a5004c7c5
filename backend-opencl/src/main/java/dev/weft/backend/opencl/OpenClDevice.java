package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.nclCreateUserEvent;

import dev.weft.DeviceException;
import dev.weft.DeviceOptions;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.DevicePolicy;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.Program;
import dev.weft.backend.common.abi.CallingConvention.Choices;
import dev.weft.backend.common.abi.KernelAbi;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.backend.common.spirv.SpirvCode;
import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.backend.common.spirv.SpirvModule;
import dev.weft.backend.common.system.Libc;
import dev.weft.backend.opencl.BuildOptions.Preamble;
import dev.weft.backend.opencl.Quirks.Division;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.kernel.DescribedKernel;
import dev.weft.spi.KernelDescription.Feature;
import dev.weft.spi.KernelDescription.Trait;
import java.lang.foreign.Arena;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.lwjgl.system.Platform;

/** An open OpenCL device. */
final class OpenClDevice implements DriverDevice, ForeignCode.Compiler {
    static final String FROM_SPIRV = "WEFT_OPENCL_SPIRV";

    static final String TARGET = "opencl-c";

    private final PhysicalDevice physical;
    private final boolean prefersSpirv;
    private final Division division;
    private final long context;
    private final ProgramBuilder builder;
    private final FillKernel fillKernel;
    private final Queue<SourceProgram> sources = new ConcurrentLinkedQueue<>();

    /** For mapping and committing buffers, which must not wait behind kernels. */
    private final long serviceQueue;

    OpenClDevice(PhysicalDevice physical, BinaryCache cache, DeviceOptions options) {
        this.physical = physical;
        prefersSpirv = options.isOn(FROM_SPIRV);
        division = options.policies().contains(DevicePolicy.DISTRUST_ROUNDING) ? Division.LOOSE : quirks().division();
        context = physical.retainContext();
        builder = new ProgramBuilder(physical, context, quirks().cachesBuilds() ? BinaryCache.NONE : cache);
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
        DeviceBuffer buffer = allocatePlain(shape.paddedBytes());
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
        if (DescribedKernel.foreignOf(facts) instanceof SourceProgram source) {
            long handle = source.newKernel(facts.name(), subGroupSize);
            return new OpenClProgram(
                    physical, facts, handle, quirks().subGroups(), subGroupSize, Choices.plain(kernel));
        }
        boolean hasOnlySpirv = DescribedKernel.foreignOf(facts) != null
                || (!kernel.targets().contains(TARGET) && kernel.targets().contains(SpirvCode.TARGET));
        // Only in SPIR-V can the emulation be kept out of line, without which a build may take a minute.
        boolean emulates = quirks().spirvFeatures().contains(SpirvFeature.EMULATED_FP64)
                && facts.uses(Feature.FP64)
                && kernel.targets().contains(SpirvCode.TARGET);
        return prefersSpirv
                        || ((hasOnlySpirv || emulates)
                                && !physical.facts().spirvVersions().isEmpty())
                ? fromSpirv(kernel, rank, subGroupSize)
                : fromSource(kernel, rank, subGroupSize);
    }

    @Override
    public ForeignCode load(DeviceFacts device, ForeignCode.Format format, String origin, byte[] spirv) {
        return SpirvModule.load(device, origin, spirv);
    }

    @Override
    public ForeignCode compile(DeviceFacts device, String source, String options) {
        SourceProgram program = new SourceProgram(physical, device, builder, source, options);
        sources.add(program);
        return program;
    }

    private Program fromSpirv(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        Set<SpirvFeature> features = new HashSet<>(quirks().spirvFeatures());
        if (division != Division.LOOSE) {
            features.add(SpirvFeature.ROUNDED_DIVISION);
        }
        byte[] code = SpirvCode.prepare(kernel, rank, subGroupSize, features);
        if (losesIdleLanes(kernel)) {
            code = SpirvModule.read(code)
                    .withBarrierAtStart(kernel.entryPoint(SpirvCode.TARGET))
                    .toBytes();
        }
        long handle = builder.buildSpirv(
                kernel.facts().name(),
                code,
                BuildOptions.forSpirv(quirks(), division, kernel.facts()),
                kernel.entryPoint(SpirvCode.TARGET));
        boolean hasSingleLanes =
                !features.contains(SpirvFeature.SUB_GROUPS) && DescribedKernel.foreignOf(kernel.facts()) == null;
        SubGroups subGroups = hasSingleLanes ? SubGroups.NONE : quirks().subGroups();
        return new OpenClProgram(physical, kernel.facts(), handle, subGroups, subGroupSize, Choices.plain(kernel));
    }

    private boolean losesIdleLanes(CompiledKernel kernel) {
        return quirks().skipsIdleLanes()
                && kernel.facts().uses(Feature.SUB_GROUPS)
                && DescribedKernel.foreignOf(kernel.facts()) == null;
    }

    private Program fromSource(CompiledKernel kernel, int rank, OptionalInt requested) {
        byte[] source =
                Preamble.prepend(losesIdleLanes(kernel) ? List.of("idle-lanes.cl") : List.of(), kernel.code(TARGET));
        KernelAbi abi = KernelAbi.of(kernel);
        if (!quirks().fencesDevice() && abi.has(Trait.FENCES)) {
            throw new UnsupportedKernelException(
                    kernel.facts().name() + " (" + kernel.facts().declaredAt()
                            + ") uses fence(), getAcquire or setRelease, but the OpenCL C of " + physical.facts()
                            + " has no fence that orders memory across groups. Update its driver, or use barrier() within a"
                            + " group and a second launch between groups.");
        }
        OptionalInt subGroupSize = quirks().subGroups() == SubGroups.CUT && requested.isEmpty()
                ? OptionalInt.of(physical.facts().subGroupSizes().getLast())
                : requested;
        String options = BuildOptions.of(quirks(), division, kernel.facts(), abi, rank, subGroupSize);
        long handle = builder.build(
                kernel.facts().name(),
                Preamble.prepend(quirks().preamble(), source),
                options,
                kernel.entryPoint(TARGET));
        return new OpenClProgram(
                physical,
                kernel.facts(),
                handle,
                quirks().subGroups(),
                subGroupSize,
                new Choices(
                        abi,
                        quirks().packsArguments() && !abi.packedArguments().isEmpty(),
                        quirks().reachesPinnedMemory() && abi.has(Trait.ECHOES_FAULTS)));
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
