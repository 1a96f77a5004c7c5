package dev.weft.internal.queue;

import dev.weft.internal.threads.ThreadPool;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Waits for drivers on behalf of virtual threads and futures. A driver's wait takes a thread for each queue, and may last
 * for ever, so no queue can be left to wait for its turn. A few get a thread that blocks, which hears of the end soonest.
 * One more thread polls all the others.
 */
final class Waiters {
    private static final long SHORTEST_PAUSE_NANOS = 50_000;
    private static final long LONGEST_PAUSE_NANOS = 5_000_000;

    private static final ThreadPool BLOCKERS = new ThreadPool("weft-waiter", 16);
    private static final ThreadPool POLLER = new ThreadPool("weft-poller", 1);
    private static final Queue<Progress> POLLED = new ConcurrentLinkedQueue<>();
    private static final AtomicBoolean IS_POLLING = new AtomicBoolean();
    private static final Semaphore ARRIVALS = new Semaphore(0);

    private Waiters() {}

    static void add(Progress progress) {
        if (!BLOCKERS.tryExecute(progress::awaitWatched)) {
            POLLED.add(progress);
            ARRIVALS.release();
            callPoller();
        }
    }

    private static void callPoller() {
        if (!POLLED.isEmpty() && IS_POLLING.compareAndSet(false, true)) {
            POLLER.execute(Waiters::poll);
        }
    }

    private static void poll() {
        try {
            long pause = SHORTEST_PAUSE_NANOS;
            while (!POLLED.isEmpty()) {
                boolean isLively = ARRIVALS.drainPermits() > 0;
                long start = System.nanoTime();
                isLively |= sweep();
                pause = isLively ? SHORTEST_PAUSE_NANOS : Math.min(2 * pause, LONGEST_PAUSE_NANOS);
                // However many queues are idle, looking at them takes only a small share of a core.
                long rest = isLively ? 0 : 8 * (System.nanoTime() - start);
                if (ARRIVALS.tryAcquire(pause + rest, TimeUnit.NANOSECONDS)) {
                    ARRIVALS.release();
                }
            }
        } catch (InterruptedException _) {
            // It is called again below.
        } finally {
            IS_POLLING.set(false);
            callPoller();
        }
    }

    /** Returns whether any wait ended, or got a thread of its own. */
    private static boolean sweep() {
        boolean changed = false;
        for (Iterator<Progress> rest = POLLED.iterator(); rest.hasNext(); ) {
            Progress progress = rest.next();
            if (progress.pollWatched() || BLOCKERS.tryExecute(progress::awaitWatched)) {
                rest.remove();
                changed = true;
            }
        }
        return changed;
    }
}
