package dev.weft.backend.levelzero;

import dev.weft.DeviceException;
import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Gate;
import dev.weft.backend.Marker;
import dev.weft.backend.NativeHandles;
import dev.weft.backend.Program;
import dev.weft.backend.Replay;
import dev.weft.internal.driver.Lts;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A queue in the registry of {@link LtsPrecautions}, which any thread can drain. */
final class LtsQueue implements DriverQueue {
    private final LevelZeroQueue queue;
    private final LtsPrecautions registry;
    private final ReentrantLock submissions;

    /** Follows the commands that there were at the last drain. */
    private @Nullable Event end;

    private boolean appendedSinceEnd;
    private volatile boolean leaked;

    LtsQueue(LevelZeroQueue queue, LtsPrecautions registry) {
        this.queue = queue;
        this.registry = registry;
        submissions = registry.submissions;
    }

    @Override
    public void launch(Program program, Dispatch dispatch) {
        append(() -> queue.launch(program, dispatch));
    }

    @Override
    public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        append(() -> queue.copy(source, sourceOffset, target, targetOffset, bytes));
    }

    @Override
    public void fill(Buffer target, long offset, long bytes, long pattern, int patternBytes) {
        append(() -> queue.fill(target, offset, bytes, pattern, patternBytes));
    }

    @Override
    public void replay(DriverGraph graph, Replay replay) {
        append(() -> queue.replay(graph, replay));
    }

    @Override
    public void waitFor(Marker marker) {
        append(() -> queue.waitFor(marker));
    }

    @Override
    public void lend(Consumer<NativeHandles> borrower) {
        append(() -> queue.lend(borrower));
    }

    @Override
    public Marker mark(boolean timed) {
        return appending(() -> queue.mark(timed));
    }

    @Override
    public Gate gate() {
        return appending(queue::gate);
    }

    private void append(Runnable command) {
        submissions.lock();
        try {
            appendedSinceEnd = true;
            command.run();
        } finally {
            submissions.unlock();
        }
    }

    private <T> T appending(Supplier<T> command) {
        submissions.lock();
        try {
            appendedSinceEnd = true;
            return command.get();
        } finally {
            submissions.unlock();
        }
    }

    /** Waits for the commands so far, until a {@link System#nanoTime()}. Returns whether none of them can still run. */
    boolean drain(long deadline) {
        try {
            Event last = retainEnd();
            if (last == null) {
                return true;
            }
            try {
                return last.await(nanosUntil(deadline)) && awaitClosedLists(last, deadline);
            } finally {
                last.release();
            }
        } catch (DeviceException e) {
            return queue.isLost();
        }
    }

    /**
     * A closed list is in flight for a moment after its last event. If more has been appended since {@code reached}, the
     * queue is not empty anyway, and a free drains it again.
     */
    private boolean awaitClosedLists(Event reached, long deadline) {
        submissions.lock();
        try {
            return appendedSinceEnd || end != reached || queue.awaitClosedLists(nanosUntil(deadline));
        } finally {
            submissions.unlock();
        }
    }

    private static long nanosUntil(long deadline) {
        return Math.max(0, deadline - System.nanoTime());
    }

    private @Nullable Event retainEnd() {
        submissions.lock();
        try {
            if (appendedSinceEnd) {
                replaceEnd(queue.signalEnd());
            }
            return end == null ? null : end.retain();
        } finally {
            submissions.unlock();
        }
    }

    private void replaceEnd(@Nullable Event later) {
        if (end != null) {
            end.release();
        }
        end = later;
        appendedSinceEnd = false;
    }

    boolean isLeaked() {
        return leaked;
    }

    /**
     * Symptom: after a list is destroyed with work in flight, the kernel driver bans the context.
     *
     * <p>Driver: Intel's LTS releases, whose destroy does not wait.
     *
     * <p>Remedy: drain first. A queue that does not drain in time stays in the registry, so that no memory is freed
     * under it, and is destroyed only if a later free finds it empty.
     *
     * <p>Cost: up to ten seconds, and then all memory freed meanwhile, for as long as the work lasts.
     */
    @Override
    public void close() {
        if (drain(System.nanoTime() + LtsPrecautions.DRAIN_NANOS)) {
            destroy();
        } else {
            leaked = true;
            Lts.warnOfLeak("a queue of " + registry.device);
            registry.free(this::destroy);
        }
    }

    private void destroy() {
        registry.forget(this);
        submissions.lock();
        try {
            replaceEnd(null);
        } finally {
            submissions.unlock();
        }
        queue.close();
    }
}
