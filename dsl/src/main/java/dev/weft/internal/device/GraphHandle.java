package dev.weft.internal.device;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.LaunchGraph;
import dev.weft.internal.queue.BuiltGraph;
import dev.weft.internal.queue.Callbacks;
import dev.weft.internal.queue.Graph;
import dev.weft.internal.queue.Recording;
import dev.weft.internal.threads.Background;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The graph that users hold. If it is dropped, its temporaries are dropped with it, as any array can be. */
public final class GraphHandle implements LaunchGraph {
    private final DeviceHandle device;

    /** Null once it is closed, so that it keeps no array alive. */
    private final AtomicReference<@Nullable Graph> graph;

    private final Cleaner.@Nullable Cleanable cleanable;

    private GraphHandle(DeviceHandle device, Graph graph, @Nullable BuiltGraph built) {
        this.device = device;
        this.graph = new AtomicReference<>(graph);
        cleanable = built == null ? null : Background.CLEANER.register(this, built::close);
    }

    public static LaunchGraph record(Device device, Consumer<CommandQueue> body) {
        DeviceHandle handle = (DeviceHandle) Objects.requireNonNull(device, "device");
        Objects.requireNonNull(body, "body");
        Graph graph;
        try (Recording recording = new Recording(handle.state.context)) {
            body.accept(new QueueHandle(handle, handle.state.context.defaultTimeline, recording));
            graph = recording.finish();
        }
        try {
            return new GraphHandle(handle, graph, handle.state.memory.allocator.withRoom(graph::build));
        } catch (RuntimeException | Error e) {
            graph.close();
            throw e;
        }
    }

    void replayOn(QueueHandle queue) {
        if (queue.device() != device) {
            throw new IllegalArgumentException("The graph was recorded for another Device, " + device
                    + ", than the queue's, which is " + queue.device() + ". Record it for that one too.");
        }
        Graph open = graph.get();
        if (open == null) {
            throw Graph.closedException();
        }
        try {
            open.replay(queue.timeline, device.state.memory.allocator::makeRoom);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public Device device() {
        return device;
    }

    @Override
    public void close() {
        Callbacks.refuseReentry();
        Graph open = graph.getAndSet(null);
        if (open != null) {
            open.close();
            if (cleanable != null) {
                cleanable.clean();
            }
        }
    }

    @Override
    public String toString() {
        return "a graph of " + device;
    }
}
