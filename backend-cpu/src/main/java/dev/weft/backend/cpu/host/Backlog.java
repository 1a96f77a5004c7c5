package dev.weft.backend.cpu.host;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Commands that run in order and one at a time: on an executor, or on any thread that gets to them first. Many backlogs
 * can share a few threads, since one that is paused takes none, and a busy one gives the others their turns.
 */
final class Backlog {
    private static final long TURN_NANOSECONDS = 10_000_000;

    private final Queue<Runnable> commands = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean running = new AtomicBoolean();
    private final AtomicBoolean executorIsDue = new AtomicBoolean();
    private final Executor executor;

    private record Pause(CompletableFuture<?> end) implements Runnable {
        @Override
        public void run() {}
    }

    Backlog(Executor executor) {
        this.executor = executor;
    }

    void add(Runnable command) {
        commands.add(command);
        callExecutor();
    }

    /** Holds back the commands that are added from now on. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void pauseUntil(CompletableFuture<?> end) {
        commands.add(new Pause(end));
        end.thenRun(this::callExecutor);
    }

    /**
     * Runs commands here until the condition holds or there is a pause, and leaves the rest. Does nothing if another
     * thread is at it.
     */
    void runUntil(BooleanSupplier enough) {
        if (!running.compareAndSet(false, true)) {
            return;
        }
        try {
            while (!enough.getAsBoolean() && canGoOn()) {
                commands.remove().run();
            }
        } finally {
            running.set(false);
            callExecutor();
        }
    }

    private boolean canGoOn() {
        Runnable next = commands.peek();
        return next instanceof Pause pause ? pause.end.isDone() : next != null;
    }

    /** Follows each change to what it tests, so no command is left without a thread. */
    private void callExecutor() {
        if (!running.get() && canGoOn() && executorIsDue.compareAndSet(false, true)) {
            executor.execute(this::takeTurn);
        }
    }

    private void takeTurn() {
        executorIsDue.set(false);
        long start = System.nanoTime();
        runUntil(() -> System.nanoTime() - start > TURN_NANOSECONDS);
    }
}
