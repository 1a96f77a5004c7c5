package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_MEMORYTYPE_DEVICE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.backend.DriverGraph;
import dev.weft.backend.GraphNode;
import dev.weft.backend.Replay;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.common.report.GraphFaults;
import java.lang.foreign.Arena;
import java.util.List;

/** Recorded commands as an executable graph, in which those that do not depend on each other may overlap. */
final class CudaGraph implements DriverGraph {
    /** Enough for the host to keep ahead of the GPU. Each lane of a graph that checks pins a little memory. */
    private static final int LANES = 8;

    private final Context context;
    private final GraphFaults faults;
    private final long executable;

    CudaGraph(Context context, Filler filler, List<GraphNode> nodes) {
        this.context = context;
        faults = new GraphFaults(nodes, LANES, bytes -> CudaBuffer.onDevice(context, bytes));
        try {
            executable = instantiate(filler, nodes);
        } catch (RuntimeException e) {
            faults.close();
            throw e;
        }
    }

    private long instantiate(Filler filler, List<GraphNode> nodes) {
        long graph = context.create(Cu.cuGraphCreate, 0);
        try {
            long[] ends = new long[nodes.size()];
            for (int index = 0; index < nodes.size(); index++) {
                GraphNode node = nodes.get(index);
                Chain chain = new Chain(
                        graph,
                        node.dependencies().stream()
                                .mapToLong(earlier -> ends[earlier])
                                .toArray());
                switch (node) {
                    case GraphNode.Launch launch ->
                        ((CudaProgram) launch.program()).enqueue(chain, launch.dispatch(), faults.of(index), null);
                    case GraphNode.Copy copy ->
                        chain.copy(
                                CudaBuffer.addressOf(copy.source(), copy.sourceOffset()),
                                CudaBuffer.addressOf(copy.target(), copy.targetOffset()),
                                copy.bytes());
                    case GraphNode.Fill fill ->
                        filler.fill(
                                chain,
                                CudaBuffer.addressOf(fill.target(), fill.offset()),
                                fill.bytes(),
                                fill.pattern(),
                                fill.patternBytes());
                }
                ends[index] = chain.last[0];
            }
            return context.create(Cu.cuGraphInstantiateWithFlags, graph, 0);
        } finally {
            context.release(Cu.cuGraphDestroy, graph);
        }
    }

    /** Adds the driver's nodes for one command, each after the one before. */
    private final class Chain implements Commands {
        private final long graph;
        private long[] last;

        Chain(long graph, long[] dependencies) {
            this.graph = graph;
            last = dependencies;
        }

        @Override
        public void launch(
                CudaFunction function,
                int gridX,
                int gridY,
                int gridZ,
                int blockX,
                int blockY,
                int blockZ,
                int sharedBytes) {
            add(
                    Cu.cuGraphAddKernelNode_v2,
                    Struct.CUDA_KERNEL_NODE_PARAMS_v2,
                    function.handle(),
                    gridX,
                    gridY,
                    gridZ,
                    blockX,
                    blockY,
                    blockZ,
                    sharedBytes,
                    function.arguments());
        }

        @Override
        public void copy(long source, long target, long bytes) {
            add(
                    Cu.cuGraphAddMemcpyNode,
                    Struct.CUDA_MEMCPY3D,
                    CU_MEMORYTYPE_DEVICE,
                    source,
                    CU_MEMORYTYPE_DEVICE,
                    target,
                    bytes,
                    1,
                    1);
        }

        @Override
        public void memset(long target, long count, int pattern, int patternBytes) {
            add(Cu.cuGraphAddMemsetNode, Struct.CUDA_MEMSET_NODE_PARAMS, target, pattern, patternBytes, count, 1);
        }

        /** A kernel's node takes no context, and ignores it. */
        private void add(Cu function, Struct parameters, long... members) {
            try (Arena arena = Arena.ofConfined()) {
                long dependencies = last.length == 0
                        ? 0
                        : arena.allocateFrom(JAVA_LONG, last).address();
                last = new long[] {
                    context.create(
                            function, graph, dependencies, last.length, parameters.in(arena, members), context.handle)
                };
            }
        }
    }

    @Override
    public int lanes() {
        return LANES;
    }

    void replay(CudaStream stream, Replay replay, FaultSlots queue) {
        faults.replay(replay, queue, () -> context.submit(Cu.cuGraphLaunch, executable, stream.handle, 0, 0));
    }

    @Override
    public void close() {
        context.release(Cu.cuGraphExecDestroy, executable);
        faults.close();
    }
}
