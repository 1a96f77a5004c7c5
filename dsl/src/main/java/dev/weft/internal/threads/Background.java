package dev.weft.internal.threads;

import java.lang.ref.Cleaner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** The run time's own threads, but for those that wait for drivers. Their number is bounded, and none keeps the JVM alive. */
public final class Background {
    /** Notices dropped arrays, queues and devices. Its actions must not wait. */
    public static final Cleaner CLEANER = Cleaner.create(ThreadPool.daemons("weft-cleaner"));

    /** Give memory and queues back to drivers. Each device takes one at most. */
    public static final Executor REAPERS = new ThreadPool("weft-reaper", 8);

    private static final Executor CALLERS = new ThreadPool("weft-caller", 16);

    private Background() {}

    /** Makes a slow native call without pinning a virtual thread's carrier. */
    public static <T> T offCarrier(Supplier<T> call) {
        return Thread.currentThread().isVirtual() ? onAnotherThread(call) : call.get();
    }

    /** Waits for the call. */
    public static <T> T onAnotherThread(Supplier<T> call) {
        return join(CompletableFuture.supplyAsync(call, CALLERS));
    }

    /** Throws what the task threw. */
    public static <T> T join(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
