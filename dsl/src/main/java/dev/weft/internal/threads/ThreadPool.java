package dev.weft.internal.threads;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TransferQueue;

/**
 * At most so many daemon threads, each of which ends soon after it runs out of work. A thread is started only when none
 * is idle. A {@code ThreadPoolExecutor} can do that or queue what has no thread, but not both.
 */
public final class ThreadPool implements Executor {
    public static final int IDLE_SECONDS = 2;

    private final TransferQueue<Runnable> tasks = new LinkedTransferQueue<>();
    private final Semaphore vacancies;
    private final ThreadFactory threads;

    public ThreadPool(String name, int mostThreads) {
        vacancies = new Semaphore(mostThreads);
        threads = daemons(name);
    }

    public static ThreadFactory daemons(String name) {
        return Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .factory();
    }

    /** Returns false, and drops the task, if every thread is busy. */
    public boolean tryExecute(Runnable task) {
        return tasks.tryTransfer(task) || tryStart(task);
    }

    /** The task may have to wait its turn, so no task of the pool may wait for it. */
    @Override
    public void execute(Runnable task) {
        if (!tryExecute(task)) {
            tasks.add(task);
            serveQueue();
        }
    }

    /** Follows both queueing a task and a thread's leaving, so whichever is second sees the other. */
    private void serveQueue() {
        if (!tasks.isEmpty()) {
            tryStart(() -> {});
        }
    }

    private boolean tryStart(Runnable first) {
        if (!vacancies.tryAcquire()) {
            return false;
        }
        try {
            threads.newThread(() -> work(first)).start();
            return true;
        } catch (OutOfMemoryError noThread) {
            vacancies.release();
            throw noThread;
        }
    }

    private void work(Runnable first) {
        try {
            for (Runnable task = first; task != null; task = tasks.poll(IDLE_SECONDS, TimeUnit.SECONDS)) {
                task.run();
            }
        } catch (InterruptedException _) {
            // Another thread takes over if there is more to do.
        } finally {
            vacancies.release();
            serveQueue();
        }
    }
}
