package dev.weft.internal.queue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A graph while one thread records it. That thread's work for the default queue comes here, and no other thread uses it. */
public final class Recording implements AutoCloseable {
    private final DeviceContext device;
    private final List<Step> steps = new ArrayList<>();
    private final Map<Operand, Supplier<String>> operands = new LinkedHashMap<>();
    private final Map<Object, Runnable> checks = new LinkedHashMap<>();
    private final Map<TrackedBuffer, Allocated> allocated = new HashMap<>();
    private final Set<Step> needlessClears = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<TrackedBuffer, Runnable> temporaries = new HashMap<>();

    /** An array as the user holds it. A slice can be closed while its buffer stays open. */
    public interface Operand {
        boolean isClosed();

        TrackedBuffer state();
    }

    private record Allocated(Step clear, Runnable free) {}

    /** Starts recording on this thread, until {@link #close}. */
    public Recording(DeviceContext device) {
        this.device = device;
        device.requireOpen();
        device.refuseIfRecording("record another graph");
        device.recordings.put(Thread.currentThread(), this);
    }

    public void add(Step step) {
        steps.add(step);
    }

    /** Keeps an array from being dropped, and has a replay refuse it, by this name, once it is closed. */
    public void use(Operand array, Supplier<String> name) {
        operands.putIfAbsent(array, name);
    }

    /** Has each replay start with a check, which is made once however many steps have the same subject. */
    public void check(Object subject, Runnable check) {
        checks.putIfAbsent(subject, check);
    }

    /** Notes a new array, which each replay is to find as new. {@code free} must keep it from being dropped. */
    public void allocated(Step.Fill clear, Runnable free) {
        steps.add(clear);
        allocated.put(clear.target().target(), new Allocated(clear, free));
    }

    /** Makes a buffer the graph's to free, if it was allocated in this recording. Returns whether it was. */
    public boolean adopt(TrackedBuffer buffer) {
        Allocated own = allocated.get(buffer);
        if (own != null) {
            temporaries.put(buffer, own.free);
        }
        return own != null;
    }

    /** Notes scratch: later steps read nothing that is in it now, not even zeros, and nobody else will close it. */
    public void reuse(TrackedBuffer buffer) {
        Allocated own = allocated.get(buffer);
        if (own != null) {
            needlessClears.add(own.clear);
            adopt(buffer);
        }
        steps.add(new Step.Reuse(buffer));
    }

    /** Hands the temporaries over to a graph of the steps so far. */
    public Graph finish() {
        List<Graph.Argument> arguments = new ArrayList<>();
        operands.forEach((array, name) -> arguments.add(new Graph.Argument(array, array.isClosed(), name)));
        Graph graph = new Graph(
                device,
                steps.stream().filter(step -> !needlessClears.contains(step)).toList(),
                arguments,
                List.copyOf(checks.values()),
                List.copyOf(allocated.values()),
                List.copyOf(temporaries.values()));
        temporaries.clear();
        return graph;
    }

    /** Frees the temporaries that no graph has taken. The user may still hold the recording's queue, so it lets go of all. */
    @Override
    public void close() {
        device.recordings.remove(Thread.currentThread());
        temporaries.values().forEach(Runnable::run);
        List.of(operands, checks, allocated, temporaries).forEach(Map::clear);
        steps.clear();
        needlessClears.clear();
    }
}
