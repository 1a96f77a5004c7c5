package dev.weft.backend.levelzero;

import dev.weft.DeviceInfo;
import dev.weft.DevicePolicy;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.GraphNode;
import dev.weft.backend.Program;
import dev.weft.backend.SharedMemory;
import dev.weft.backend.common.spirv.SpirvCode;
import dev.weft.backend.common.spirv.SpirvFeature;
import dev.weft.backend.common.spirv.SpirvModule;
import dev.weft.backend.common.system.Libc;
import dev.weft.backend.levelzero.aot.BinaryLabel;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.kernel.DescribedKernel;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An open Level Zero device. It has a context of its own. */
final class LevelZeroDevice implements DriverDevice, ForeignCode.Compiler {
    private final Context context;
    private final Precautions precautions;
    private final Allocator allocator;
    private final EventPool events;
    private final @Nullable Pacer pacer;
    private final Clock clock;
    private final ModuleBuilder modules;
    private final Set<SpirvFeature> features;

    /** What a driver's own ocloc writes is what that driver compiles for OpenCL, whatever version it states. */
    private final Set<ForeignCode> compiledHere = Collections.synchronizedSet(new HashSet<>());

    private final AtomicInteger queuesMade = new AtomicInteger();

    /** The facts are those under the user's options. */
    LevelZeroDevice(PhysicalDevice physical, DeviceInfo facts) {
        precautions = facts.policies().contains(DevicePolicy.LTS) ? new LtsPrecautions(facts) : Precautions.NONE;
        context = new Context(physical);
        allocator = new Allocator(context, precautions::free);
        events = new EventPool(context, allocator);
        pacer = facts.policies().contains(DevicePolicy.SYNC_EACH_SUBMISSION) ? new Pacer(events) : null;
        clock = new Clock(physical.ticksPerSecond(), physical.timestampBits());
        modules = new ModuleBuilder(context);
        features = new HashSet<>(physical.spirvFeatures());
        if (facts.policies().contains(DevicePolicy.DISTRUST_ROUNDING)) {
            features.remove(SpirvFeature.ROUNDED_DIVISION);
        }
    }

    /** An integrated GPU's memory is the host's, which then reads and writes arrays in place. */
    @Override
    public Buffer allocate(BufferShape shape) {
        return context.device.facts().kind() == DeviceFacts.Kind.INTEGRATED_GPU
                ? allocator.shared(shape.paddedBytes())
                : allocator.onDevice(shape.paddedBytes());
    }

    @Override
    public Buffer allocateStaging(long bytes) {
        return allocator.onHost(bytes);
    }

    @Override
    public Program build(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        byte[] spirv = SpirvCode.prepare(kernel, rank, subGroupSize, features);
        if (!compiledHere.contains(DescribedKernel.foreignOf(kernel.facts()))) {
            precautions.vet(kernel.facts().name(), spirv);
        }
        // What was built ahead of time leaves the rounding to the device.
        boolean takesBinaries = features.contains(SpirvFeature.ROUNDED_DIVISION);
        long module = modules.load(
                        kernel.facts(), takesBinaries ? BinaryLabel.binariesOf(kernel, subGroupSize) : List.of())
                .orElseGet(() -> modules.build(kernel.facts(), spirv));
        return new LevelZeroProgram(context, kernel, module);
    }

    @Override
    public ForeignCode load(DeviceFacts device, ForeignCode.Format format, String origin, byte[] spirv) {
        return SpirvModule.load(device, origin, spirv);
    }

    @Override
    public ForeignCode compile(DeviceFacts device, String source, String options) {
        ForeignCode code = context.device.compiler().compile(device, source, options);
        compiledHere.add(code);
        return code;
    }

    /** Queues take the engines in turn, since lists on one engine do not overlap. */
    @Override
    public DriverQueue newQueue() {
        int engine = Math.floorMod(queuesMade.getAndIncrement(), context.device.engines());
        return precautions.guard(new LevelZeroQueue(context, allocator, events, clock, engine, pacer));
    }

    @Override
    public Optional<DriverGraph> buildGraph(List<GraphNode> nodes) {
        return Optional.of(new LevelZeroGraph(context, allocator, events, precautions::free, nodes));
    }

    @Override
    public Optional<SharedMemory> sharedMemory() {
        return Optional.of(new LevelZeroSharedMemory(context, allocator));
    }

    @Override
    public void requireUsable() {
        context.requireUsable();
    }

    /** A driver's destructors wait for its engines. */
    @Override
    public void abandon() {
        if (System.getProperty("os.name").equals("Linux")) {
            Libc.skipDestructorsAtExit();
        }
    }

    @Override
    public void close() {
        precautions.free(() -> {
            events.close();
            context.close();
        });
    }
}
