package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.UnifiedMemory.address;

import dev.weft.backend.DriverGraph;
import dev.weft.backend.GraphNode;
import dev.weft.backend.common.report.GraphFaults;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A graph as a closed command list. Level Zero forbids executing a list that is still in flight, so each lane has a copy,
 * which is recorded when it is first needed.
 */
final class LevelZeroGraph implements DriverGraph {
    private static final int LANES = 4;

    final GraphFaults faults;

    private final Context context;
    private final EventPool events;
    private final Executor frees;
    private final List<GraphNode> nodes;

    /** The nodes' indices, by the length of the longest path to each. Those of one level may overlap. */
    private final List<List<Integer>> levels = new ArrayList<>();

    private final @Nullable ClosedList[] lists = new ClosedList[LANES];

    /** A list that waits for {@code start}, runs the nodes, and signals {@code end}. */
    record ClosedList(CommandList commands, Event start, Event end) {
        void close() {
            commands.close();
            start.release();
            end.release();
        }
    }

    /** {@code frees} decides when the lists really go back to the driver, since they own memory. */
    LevelZeroGraph(Context context, Allocator allocator, EventPool events, Executor frees, List<GraphNode> nodes) {
        this.context = context;
        this.events = events;
        this.frees = frees;
        this.nodes = nodes;
        int[] levelOf = new int[nodes.size()];
        for (int node = 0; node < nodes.size(); node++) {
            for (int dependency : nodes.get(node).dependencies()) {
                levelOf[node] = Math.max(levelOf[node], levelOf[dependency] + 1);
            }
            if (levelOf[node] == levels.size()) {
                levels.add(new ArrayList<>());
            }
            levels.get(levelOf[node]).add(node);
        }
        faults = new GraphFaults(nodes, LANES, allocator::onDevice);
        try {
            lists[0] = record(); // Now, so that a refusal comes from the recording.
        } catch (RuntimeException e) {
            faults.close();
            throw e;
        }
    }

    @Override
    public int lanes() {
        return LANES;
    }

    /** The list of a lane that is free, with neither event signalled. */
    ClosedList listOf(int lane) {
        ClosedList list = lists[lane];
        if (list == null) {
            list = record();
            lists[lane] = list;
        } else {
            list.start.reset();
            list.end.reset();
        }
        return list;
    }

    private ClosedList record() {
        List<Runnable> disposals = new ArrayList<>();
        try {
            Event start = events.take();
            disposals.add(start::release);
            Event end = events.take();
            disposals.add(end::release);
            CommandList list = CommandList.regular(context);
            disposals.add(() -> frees.execute(list::close));
            list.waitFor(start);
            appendNodes(list);
            list.signal(end);
            list.seal();
            return new ClosedList(list, start, end);
        } catch (RuntimeException e) {
            disposals.reversed().forEach(Runnable::run);
            throw e;
        }
    }

    private void appendNodes(CommandList list) {
        Filler filler = new Filler(list);
        for (List<Integer> level : levels) {
            for (int node : level) {
                if (node != level.getFirst()) {
                    list.overlapNext();
                }
                switch (nodes.get(node)) {
                    case GraphNode.Launch launch ->
                        ((LevelZeroProgram) launch.program()).enqueue(list, launch.dispatch(), faults.of(node), null);
                    case GraphNode.Copy copy ->
                        list.copy(
                                address(copy.source(), copy.sourceOffset()),
                                address(copy.target(), copy.targetOffset()),
                                copy.bytes());
                    case GraphNode.Fill fill ->
                        filler.fill(
                                address(fill.target(), fill.offset()),
                                fill.bytes(),
                                fill.pattern(),
                                fill.patternBytes());
                }
            }
        }
    }

    @Override
    public void close() {
        frees.execute(() -> {
            Arrays.stream(lists).filter(Objects::nonNull).forEach(ClosedList::close);
            faults.close();
        });
    }
}
