package dev.weft.internal.queue;

import dev.weft.DeviceOutOfMemoryException;
import dev.weft.internal.fault.Spoilage.Reach;
import dev.weft.internal.profile.Profiler;
import dev.weft.internal.queue.Command.Access;
import java.lang.ref.Reference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Recorded steps, and their replay: as one command if the driver has built a graph of them, and otherwise as a loop that
 * submits each. It keeps the user's arrays from being dropped, so the device refers to it only during a replay.
 */
public final class Graph {
    private static final Reach NOWHERE = new Reach(0, 0);

    private final DeviceContext device;
    private final List<Step> steps;
    private final List<Argument> arguments;
    private final List<Runnable> checks;
    private final List<?> allocations;
    private final List<Runnable> temporaries;

    /** What all the steps do to each buffer. These only order a replay: the steps say which elements it spoils or mends. */
    private final Map<TrackedBuffer, Access> uses = new LinkedHashMap<>();

    private final List<Access> accesses;
    private @Nullable BuiltGraph built;
    private boolean closed;

    /** @param isTemporary whether it was closed while recording, after which only its buffer need stay open */
    record Argument(Recording.Operand array, boolean isTemporary, Supplier<String> name) {
        boolean isClosed() {
            return isTemporary ? array.state().isClosed() : array.isClosed();
        }
    }

    /**
     * @param allocations what keeps the arrays that were allocated while recording from being dropped
     * @param temporaries what frees those of them that are the graph's own
     */
    Graph(
            DeviceContext device,
            List<Step> steps,
            List<Argument> arguments,
            List<Runnable> checks,
            List<?> allocations,
            List<Runnable> temporaries) {
        this.device = device;
        this.steps = steps;
        this.arguments = arguments;
        this.checks = checks;
        this.allocations = allocations;
        this.temporaries = temporaries;
        for (Step step : steps) {
            for (Access access : step.accesses()) {
                uses.merge(
                        access.target(),
                        new Access(access.target(), true, access.writes(), NOWHERE),
                        (earlier, later) -> earlier.writes() ? earlier : later);
            }
        }
        accesses = List.copyOf(uses.values());
    }

    /**
     * Has the driver build its own form, if it has one, and returns that. A kernel that prints must wait until the last one
     * has been read, which only the loop can do.
     */
    public @Nullable BuiltGraph build() {
        try (var visit = device.visit();
                var _ = device.locked()) {
            requireOpen();
            if (steps.stream().noneMatch(Step::prints)) {
                built = BuiltGraph.of(device, visit.driver(), steps, accesses);
            }
            return built;
        }
    }

    /** Called without the lock, as {@code makeRoom} is when the driver is short of memory. */
    public void replay(Timeline timeline, Runnable makeRoom) {
        checks.forEach(Runnable::run);
        try (var _ = device.locked()) {
            if (!replayBuilt(timeline, makeRoom)) {
                replayInLoop(timeline, makeRoom);
            }
        } finally {
            Reference.reachabilityFence(allocations);
        }
    }

    /** Returns false, at its turn, if this replay must be a loop. */
    private boolean replayBuilt(Timeline timeline, Runnable makeRoom) {
        for (boolean hasMadeRoom = false; ; ) {
            timeline.awaitTurn(false, accesses);
            requireOpen();
            // The profiler times each kernel, which it cannot do inside the driver's graph.
            if (built == null || Profiler.isOn()) {
                return false;
            }
            Fence busy = built.endOfNextLane();
            if (busy == null) {
                try {
                    built.replay(timeline);
                    return true;
                } catch (DeviceOutOfMemoryException full) {
                    makeRoomOnce(full, hasMadeRoom, makeRoom);
                    hasMadeRoom = true;
                }
            } else if (busy.isHeld()) {
                return false; // This may be the thread that is to signal.
            } else {
                busy.await();
            }
        }
    }

    /** The loop lets go of the lock whenever it waits. Meanwhile nothing that conflicts is submitted, and nothing is freed. */
    private void replayInLoop(Timeline timeline, Runnable makeRoom) {
        try (var _ = device.visit()) {
            device.looping.add(this);
            uses.keySet().forEach(TrackedBuffer::retain);
            try {
                for (Step step : steps) {
                    submit(timeline, step, makeRoom);
                }
            } finally {
                uses.keySet().forEach(TrackedBuffer::releaseAfterCommands);
                device.looping.remove(this);
                device.loopEnded.signalAll();
            }
        }
    }

    private void submit(Timeline timeline, Step step, Runnable makeRoom) {
        for (boolean hasMadeRoom = false; ; hasMadeRoom = true) {
            try {
                timeline.awaitRoom(step.prints());
                step.submitTo(timeline);
                return;
            } catch (DeviceOutOfMemoryException full) {
                makeRoomOnce(full, hasMadeRoom, makeRoom);
            }
        }
    }

    private void makeRoomOnce(DeviceOutOfMemoryException full, boolean hasMadeRoom, Runnable makeRoom) {
        if (hasMadeRoom) {
            throw full;
        }
        device.lock.unlock();
        try {
            makeRoom.run();
        } finally {
            device.lock.lock();
        }
    }

    boolean conflictsWith(List<Access> others) {
        for (Access other : others) {
            Access own = uses.get(other.target());
            if (own != null && (own.writes() || other.writes())) {
                return true;
            }
        }
        return false;
    }

    private void requireOpen() {
        if (closed) {
            throw closedException();
        }
        for (Argument argument : arguments) {
            if (argument.isClosed()) {
                throw refusal(argument.name.get());
            }
        }
        for (Access access : accesses) {
            if (access.target().isClosed()) {
                throw refusal("an array that was allocated while it was recorded");
            }
        }
    }

    public static IllegalStateException closedException() {
        return new IllegalStateException("The graph is closed.");
    }

    private static IllegalStateException refusal(String array) {
        return new IllegalStateException("The graph cannot be replayed: " + array + " is closed.");
    }

    /** Called once. */
    public void close() {
        try (var _ = device.locked()) {
            closed = true;
            if (built != null) {
                built.close();
            }
        }
        temporaries.forEach(Runnable::run);
    }
}
