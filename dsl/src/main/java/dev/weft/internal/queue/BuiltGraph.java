package dev.weft.internal.queue;

import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.GraphNode;
import dev.weft.backend.Replay;
import dev.weft.internal.fault.Fault;
import dev.weft.internal.fault.KernelFault;
import dev.weft.internal.queue.Command.Access;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A driver's graph, and its replays in flight, which take its lanes in turn. Guarded by the device's lock. */
public final class BuiltGraph {
    private final DeviceContext device;
    private final DriverGraph driver;
    private final List<Step> steps;

    /** The steps that are the driver's nodes. */
    private final List<Step> commands;

    private final List<Access> accesses;
    private final @Nullable Run[] lanes;
    private @Nullable Run latest;
    private int inFlight;
    private boolean closed;

    private BuiltGraph(
            DeviceContext device, DriverGraph driver, List<Step> steps, List<Step> commands, List<Access> accesses) {
        this.device = device;
        this.driver = driver;
        this.steps = steps;
        this.commands = commands;
        this.accesses = accesses;
        lanes = new Run[driver.lanes()];
        device.graphs.add(this);
    }

    /** Null if there is nothing to build, or the driver has no graphs. */
    static @Nullable BuiltGraph of(DeviceContext device, DriverDevice driver, List<Step> steps, List<Access> accesses) {
        DependencyAnalysis analysis = new DependencyAnalysis();
        List<Step> commands = new ArrayList<>();
        List<GraphNode> nodes = new ArrayList<>();
        for (Step step : steps) {
            GraphNode node = switch (step) {
                case Step.Launch launch ->
                    new GraphNode.Launch(
                            launch.launch().program(),
                            Command.describing(device.defaultTimeline, launch),
                            analysis.add(step.accesses()));
                case Step.Copy copy ->
                    new GraphNode.Copy(
                            copy.source().target().buffer(),
                            copy.sourceOffset(),
                            copy.target().target().buffer(),
                            copy.targetOffset(),
                            copy.bytes(),
                            analysis.add(step.accesses()));
                case Step.Fill fill ->
                    new GraphNode.Fill(
                            fill.target().target().buffer(),
                            fill.offset(),
                            fill.bytes(),
                            fill.pattern(),
                            fill.patternBytes(),
                            analysis.add(step.accesses()));
                case Step.Reuse _ -> null;
            };
            if (node != null) {
                commands.add(step);
                nodes.add(node);
            }
        }
        return nodes.isEmpty()
                ? null
                : driver.buildGraph(List.copyOf(nodes))
                        .map(graph -> new BuiltGraph(device, graph, steps, commands, accesses))
                        .orElse(null);
    }

    private int nextLane() {
        return latest == null ? 0 : (latest.lane + 1) % lanes.length;
    }

    /** What the next replay must wait for on the host, or null if its lane is free. */
    @Nullable
    Fence endOfNextLane() {
        Run last = lanes[nextLane()];
        return last == null ? null : last.end();
    }

    /** There must be a free lane and room in the timeline, and the arrays must be open. */
    void replay(Timeline timeline) {
        Command command = timeline.begin(false, accesses);
        // Replays share the graph's fault records, so they take turns even if they write no array.
        if (latest != null && latest.timeline != timeline && !latest.timeline.isComplete(latest.ticket)) {
            timeline.followBeforeCommand(latest.end());
        }
        Run run = new Run(timeline, nextLane());
        lanes[run.lane] = run;
        latest = run;
        inFlight++;
        command.replays(run);
        timeline.driver().replay(driver, run);
        // So that waiting for a lane leaves the device other replays to run.
        if ((run.lane + 1) % Math.ceilDiv(lanes.length, 2) == 0) {
            timeline.end();
        }
        timeline.submitted(command);
    }

    /** Frees the driver's graph after the replays in flight. Closing again does nothing. */
    public void close() {
        try (var _ = device.locked()) {
            if (!closed) {
                closed = true;
                if (inFlight == 0) {
                    free();
                } else if (latest != null) {
                    latest.end().watch();
                }
            }
        }
    }

    private void free() {
        device.graphs.remove(this);
        device.release(driver::close);
    }

    /** One replay. */
    final class Run implements Replay {
        private final Timeline timeline;
        private final long ticket;
        private final int lane;

        /** By node. */
        private final Map<Integer, KernelFault> faults = new ConcurrentHashMap<>();

        private Run(Timeline timeline, int lane) {
            this.timeline = timeline;
            this.ticket = timeline.latestTicket();
            this.lane = lane;
        }

        private Fence end() {
            return timeline.fenceAfter(ticket);
        }

        @Override
        public int lane() {
            return lane;
        }

        @Override
        public void fault(int node, int site, long item, long value, long limit) {
            BoundLaunch launch = ((Step.Launch) commands.get(node)).launch();
            faults.putIfAbsent(
                    node, launch.fault(launch.kernel().facts().faultSites().get(site), item, value, limit, null));
        }

        /** Spoils and mends as the steps would have one by one. It need not look at them while all is sound. */
        void markOutputs(long submitter, @Nullable Fault lost) {
            if (lost == null && faults.isEmpty() && !usesSpoiltBuffer()) {
                return;
            }
            int node = 0;
            for (Step step : steps) {
                if (step instanceof Step.Reuse(TrackedBuffer buffer)) {
                    buffer.mendAll();
                } else {
                    KernelFault reported = faults.get(node++);
                    Fault own = reported == null ? lost : timeline.addFault(submitter, reported);
                    Command.markOutputs(step.accesses(), Command.causes(step.accesses(), own));
                }
            }
        }

        private boolean usesSpoiltBuffer() {
            for (Access access : accesses) {
                if (access.target().isSpoilt()) {
                    return true;
                }
            }
            return false;
        }

        void retire() {
            lanes[lane] = null;
            if (--inFlight == 0 && closed) {
                free();
            }
        }
    }
}
