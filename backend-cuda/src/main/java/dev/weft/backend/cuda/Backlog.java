package dev.weft.backend.cuda;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * The commands that wait on the host for a closed gate, in all of a device's queues. Its lock is also the one under which
 * commands are given to the driver.
 *
 * <p>A stream could wait for a word of memory instead. But freeing memory and loading a module wait for every stream, so a
 * thread that did either before it opened the gate would hang.
 */
final class Backlog {
    /** Only the queues that have something waiting. */
    private final Map<CudaQueue, Deque<Entry>> waiting = new LinkedHashMap<>();

    private record Entry(BooleanSupplier isReady, Runnable command) {}

    /** Whether a command for the queue can go straight to the driver. The caller has the lock. */
    boolean isClear(CudaQueue queue) {
        return waiting.isEmpty() || !waiting.containsKey(queue);
    }

    /** Runs the command after the queue's earlier ones, once it is ready. If that is later, the queue is told of a failure. */
    synchronized void run(CudaQueue queue, BooleanSupplier isReady, Runnable command) {
        if (isClear(queue) && isReady.getAsBoolean()) {
            command.run();
        } else {
            waiting.computeIfAbsent(queue, _ -> new ArrayDeque<>()).add(new Entry(isReady, command));
        }
    }

    void run(CudaQueue queue, Runnable command) {
        run(queue, () -> true, command);
    }

    /** Runs all that has become ready. A marker of one queue may be what another waits for. */
    synchronized void drain() {
        notifyAll(); // They wake when this has let go of the lock.
        for (boolean progressed = true; progressed; ) {
            progressed = false;
            for (Map.Entry<CudaQueue, Deque<Entry>> queue : waiting.entrySet()) {
                Deque<Entry> entries = queue.getValue();
                while (!entries.isEmpty() && entries.getFirst().isReady.getAsBoolean()) {
                    progressed = true;
                    try {
                        entries.removeFirst().command.run();
                    } catch (RuntimeException e) {
                        queue.getKey().failLater(e);
                    }
                }
            }
            waiting.values().removeIf(Deque::isEmpty);
        }
    }

    /** Blocks, ignoring interrupts, until a drain has made the condition hold. */
    synchronized void await(BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                wait();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
