package dev.weft.internal.queue;

import java.util.ArrayDeque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Learns how far a timeline has got. Fences are passed oldest first, by one leader at a time, which blocks in the driver
 * while the other waiters sleep. A waiting platform thread leads itself, which costs no hand-over. Virtual threads never
 * lead, since that would pin their carriers; the {@link Waiters} do it for them.
 *
 * <p>The two methods for those take the device's lock. Every other is called with it held once.
 */
final class Progress {
    private final Timeline timeline;
    private final ReentrantLock lock;
    private final Condition advanced;
    private final ArrayDeque<Fence> pending = new ArrayDeque<>();
    private boolean hasLeader;
    private @Nullable Fence watched;

    Progress(Timeline timeline, ReentrantLock lock) {
        this.timeline = timeline;
        this.lock = lock;
        this.advanced = lock.newCondition();
    }

    void add(Fence fence) {
        pending.add(fence);
    }

    int pendingFences() {
        return pending.size();
    }

    Fence oldest() {
        return pending.getFirst();
    }

    /** The earliest pending fence at or after a command, which must exist. */
    Fence covering(long ticket) {
        for (Fence fence : pending) {
            if (fence.ticket >= ticket) {
                return fence;
            }
        }
        throw new IllegalStateException("No fence follows command " + ticket);
    }

    void await(Fence fence) {
        boolean mayLead = !Thread.currentThread().isVirtual();
        if (!mayLead) {
            watch(fence);
        }
        while (!fence.isPassed()) {
            advance(mayLead);
        }
    }

    /** For a platform thread, and a command that a fence follows. It keeps hold of no fence, so those may be used again. */
    void awaitCommand(long ticket) {
        while (!timeline.isComplete(ticket)) {
            advance(true);
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private void advance(boolean mayLead) {
        if (mayLead && !hasLeader) {
            passOldest();
        } else {
            advanced.awaitUninterruptibly();
        }
    }

    void watch(Fence fence) {
        if (fence.isPassed() || (watched != null && watched.number >= fence.number)) {
            return;
        }
        if (watched == null) {
            Waiters.add(this);
        }
        watched = fence;
    }

    void awaitWatched() {
        lock.lock();
        try {
            while (watched != null && !watched.isPassed()) {
                await(watched);
            }
        } finally {
            watched = null;
            lock.unlock();
        }
    }

    /**
     * Passes the fences that have been reached, and returns whether that ends the watch. It does not wait for the lock,
     * which a driver that is stuck may be holding.
     */
    boolean pollWatched() {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            while (watched != null && !watched.isPassed()) {
                if (hasLeader || !oldest().isReached()) {
                    return false;
                }
                passOldest();
            }
            watched = null;
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void passOldest() {
        Fence fence = oldest();
        hasLeader = true;
        try {
            // Their faults and prints come first. They are older than this fence, so there is no cycle.
            for (int index = 0; index < fence.upstream.size(); index++) {
                fence.upstream.get(index).await();
            }
            Command printer = timeline.printerUpTo(fence.ticket);
            lock.unlock();
            try {
                fence.awaitMarker();
                if (printer != null) {
                    printer.flushPrints();
                }
            } finally {
                lock.lock();
                pending.remove();
                timeline.retireUpTo(fence);
                fence.pass();
            }
        } finally {
            hasLeader = false;
            advanced.signalAll();
        }
    }
}
