package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.GraphNode;
import dev.weft.backend.LaunchReport;
import dev.weft.backend.Replay;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The fake driver's graph. It runs each node as early as its dependencies allow, last first, and checks the contract. */
final class FakeGraph implements DriverGraph {
    private final List<GraphNode> nodes;
    private final int lanes;
    private final AtomicInteger openHandles;
    private final Set<Integer> order = new LinkedHashSet<>();
    private final Set<Integer> busyLanes = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean running = new AtomicBoolean();

    FakeGraph(List<GraphNode> nodes, int lanes, AtomicInteger openHandles) {
        this.nodes = nodes;
        this.lanes = lanes;
        this.openHandles = openHandles;
        openHandles.incrementAndGet();
    }

    @Override
    public int lanes() {
        return lanes;
    }

    void enter(Replay replay) {
        assertTrue(replay.lane() < lanes && busyLanes.add(replay.lane()), "the lane is free");
    }

    void run(Replay replay, Consumer<Dispatch> kernel) {
        assertFalse(running.getAndSet(true), "replays do not overlap");
        for (int index : order()) {
            switch (nodes.get(index)) {
                case GraphNode.Launch node -> kernel.accept(reportingTo(replay, index, node.dispatch()));
                case GraphNode.Copy node ->
                    MemorySegment.copy(
                            FakeDriver.contents(node.source()),
                            node.sourceOffset(),
                            FakeDriver.contents(node.target()),
                            node.targetOffset(),
                            node.bytes());
                case GraphNode.Fill node ->
                    FakeDriver.fillNow(node.target(), node.offset(), node.bytes(), node.pattern(), node.patternBytes());
            }
        }
        running.set(false);
        busyLanes.remove(replay.lane());
    }

    private Set<Integer> order() {
        while (order.size() < nodes.size()) {
            int node = nodes.size() - 1;
            while (order.contains(node) || !order.containsAll(nodes.get(node).dependencies())) {
                node--;
            }
            order.add(node);
        }
        return order;
    }

    private static Dispatch reportingTo(Replay replay, int node, Dispatch launch) {
        LaunchReport report = proxy(LaunchReport.class, (_, _, fault) -> {
            replay.fault(node, (int) fault[0], (long) fault[1], (long) fault[2], (long) fault[3]);
            return null;
        });
        return proxy(
                Dispatch.class,
                (_, method, arguments) ->
                        method.getName().equals("report") ? report : method.invoke(launch, arguments));
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public void close() {
        assertEquals(Set.of(), busyLanes);
        openHandles.decrementAndGet();
    }
}
