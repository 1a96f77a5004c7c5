package dev.weft.backend.cuda;

import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.GraphNode;
import dev.weft.backend.Program;
import dev.weft.backend.SharedMemory;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.foreign.ForeignCode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** An open GPU. */
final class CudaDevice implements DriverDevice, ForeignCode.Compiler {
    private final Context context;
    private final ModuleBuilder modules;
    private final Programs programs;
    private final Events events;
    private final Filler filler;
    private final Backlog backlog = new Backlog();

    CudaDevice(PhysicalDevice physical, BinaryCache cache) {
        context = new Context(physical);
        modules = new ModuleBuilder(context);
        programs = new Programs(context, modules, cache);
        events = new Events(context);
        filler = new Filler(context, modules);
    }

    @Override
    public Buffer allocate(BufferShape shape) {
        return CudaBuffer.onDevice(context, shape.paddedBytes());
    }

    @Override
    public Buffer allocateStaging(long bytes) {
        return CudaBuffer.pinned(context, bytes);
    }

    @Override
    public Program build(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        return programs.build(kernel, rank);
    }

    @Override
    public ForeignCode compile(DeviceFacts device, String source, String options) {
        return programs.compile(source, options);
    }

    @Override
    public boolean takes(ForeignCode.Format format) {
        return format != ForeignCode.Format.SPIRV;
    }

    @Override
    public ForeignCode load(DeviceFacts device, ForeignCode.Format format, String origin, byte[] module) {
        return format == ForeignCode.Format.PTX
                ? CudaModule.ofPtx(modules, origin, module)
                : CudaModule.ofCubin(context, modules, origin, module);
    }

    @Override
    public DriverQueue newQueue() {
        return new CudaQueue(context, events, backlog, filler);
    }

    @Override
    public Optional<DriverGraph> buildGraph(List<GraphNode> nodes) {
        synchronized (backlog) {
            return Optional.of(new CudaGraph(context, filler, nodes));
        }
    }

    @Override
    public Optional<SharedMemory> sharedMemory() {
        return Optional.of(new CudaSharedMemory(context));
    }

    @Override
    public void requireUsable() {
        context.requireUsable();
    }

    @Override
    public void close() {
        modules.close();
        events.close();
        context.close();
    }
}
