package dev.weft.backend.cpu.host;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Commands that run in order and one at a time: on an executor, or on any thread that gets to them first. */
final class Backlog {
    private final Queue<Runnable> commands = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean running = new AtomicBoolean();
    private final AtomicBoolean executorIsDue = new AtomicBoolean();
    private final Executor executor;

    Backlog(Executor executor) {
        this.executor = executor;
    }

    void add(Runnable command) {
        commands.add(command);
        callExecutor();
    }

    /** Runs commands here until the condition holds, and leaves the rest. Does nothing if another thread is at it. */
    void runUntil(BooleanSupplier enough) {
        if (!running.compareAndSet(false, true)) {
            return;
        }
        try {
            while (!enough.getAsBoolean() && !commands.isEmpty()) {
                commands.remove().run();
            }
        } finally {
            running.set(false);
            callExecutor();
        }
    }

    /** Follows each change to what it tests, so no command is left without a thread. */
    private void callExecutor() {
        if (!running.get() && !commands.isEmpty() && executorIsDue.compareAndSet(false, true)) {
            executor.execute(() -> {
                executorIsDue.set(false);
                runUntil(() -> false);
            });
        }
    }
}
