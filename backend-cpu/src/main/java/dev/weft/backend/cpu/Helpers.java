package dev.weft.backend.cpu;

import dev.weft.internal.threads.ThreadPool;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The threads that help with every queue's launches. Waking one takes longer than many a launch, so a helper that runs
 * out of work watches for the next launch for a moment before it sleeps. No launch needs a helper in order to finish.
 */
final class Helpers {
    /** About what a sleep and a wake would cost. */
    private static final long WATCH_NANOSECONDS = 30_000;

    private static final List<ParallelLaunch> RUNNING = new CopyOnWriteArrayList<>();

    /** Hands a task to a sleeping thread or a new one, and drops it if all are awake. */
    private static final Executor THREADS = new ThreadPoolExecutor(
            0,
            Math.max(1, CpuBackend.CORES - 1),
            ThreadPool.IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().name("weft-helper-", 1).daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    private Helpers() {}

    static void invite(ParallelLaunch launch) {
        RUNNING.add(launch);
    }

    static void dismiss(ParallelLaunch launch) {
        RUNNING.remove(launch);
    }

    static void wakeOne() {
        if (CpuBackend.CORES > 1) {
            THREADS.execute(Helpers::serve);
        }
    }

    /** Spins until the condition holds or sleeping would have been cheaper, and returns whether it holds. */
    static boolean watchFor(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > WATCH_NANOSECONDS) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    private static void serve() {
        while (watchFor(Helpers::helpAny)) {}
    }

    private static boolean helpAny() {
        for (ParallelLaunch launch : RUNNING) {
            if (launch.help()) {
                return true;
            }
        }
        return false;
    }
}
