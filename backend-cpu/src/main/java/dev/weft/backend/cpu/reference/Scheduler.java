package dev.weft.backend.cpu.reference;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes a baton from task to task. A thread runs one task after another until one must wait; that task then keeps the
 * thread, and a new virtual thread goes on with the rest.
 *
 * <p>Tasks come in batches. The next batch starts when nothing else can run, or when all that can have given way in turn
 * without one ending, since they may be waiting for it.
 */
final class Scheduler<T extends Scheduler.Task> {
    abstract static class Task {
        /** Set once the task has waited. */
        private @Nullable Thread thread;

        abstract void run();
    }

    /** What ended the run early. */
    record Failure<T>(T task, Throwable thrown) {}

    private final Iterator<List<T>> batches;
    private final Consumer<Runnable> threadContext;
    private final Deque<T> ready = new ArrayDeque<>();
    private final Set<Thread> waiting = new HashSet<>();
    private final CompletableFuture<Optional<Failure<T>>> outcome = new CompletableFuture<>();
    private volatile @Nullable T current;
    private int turnsWithoutAnEnd;

    /** No batch may be empty. {@code threadContext} wraps all that each thread does. */
    Scheduler(Iterator<List<T>> batches, Consumer<Runnable> threadContext) {
        this.batches = batches;
        this.threadContext = threadContext;
    }

    /** Where tasks are sure to wait, leave this thread out: it takes the baton far more slowly than a virtual one. */
    Optional<Failure<T>> run(boolean onThisThread) {
        T first = Objects.requireNonNull(next());
        if (onThisThread) {
            work(first);
        } else {
            handTo(first);
        }
        return outcome.join();
    }

    T current() {
        return Objects.requireNonNull(current);
    }

    /** Lets these run again, in this order. They may include the current task, which must then {@link #suspend}. */
    void wake(Collection<T> tasks) {
        ready.addAll(tasks);
    }

    /** Lets every other task that can run have a turn. */
    void giveWay() {
        if (++turnsWithoutAnEnd > ready.size() && batches.hasNext()) {
            turnsWithoutAnEnd = 0;
            ready.addAll(batches.next());
        }
        ready.add(current());
        suspend();
    }

    /** Returns when the current task has been woken and its turn has come. */
    void suspend() {
        Task self = current();
        if (self.thread == null) {
            self.thread = Thread.currentThread();
            waiting.add(self.thread);
        }
        T next = next();
        if (next == null) {
            throw stuck();
        }
        handTo(next);
        while (!self.equals(current)) {
            if (outcome.isDone()) {
                throw new Abandoned();
            }
            LockSupport.park(this);
        }
    }

    private void work(T first) {
        threadContext.accept(() -> {
            try {
                for (T task = first; task != null; task = afterEndOf(task)) {
                    current = task;
                    task.run();
                }
            } catch (Abandoned _) {
                // Another task has ended the run.
            } catch (RuntimeException | Error thrown) {
                outcome.complete(Optional.of(new Failure<>(current(), thrown)));
                waiting.forEach(LockSupport::unpark);
            }
        });
    }

    /** The task that this thread is to run next, if any. */
    private @Nullable T afterEndOf(Task ended) {
        turnsWithoutAnEnd = 0;
        if (ended.thread != null) {
            waiting.remove(ended.thread);
        }
        T next = next();
        if (next == null) {
            if (!waiting.isEmpty()) {
                throw stuck();
            }
            outcome.complete(Optional.empty());
        } else if (threadOf(next) != null) {
            handTo(next);
            return null;
        }
        return next;
    }

    private @Nullable T next() {
        if (ready.isEmpty() && batches.hasNext()) {
            ready.addAll(batches.next());
        }
        return ready.poll();
    }

    private void handTo(T task) {
        Thread thread = threadOf(task);
        current = task;
        if (thread == null) {
            Thread.ofVirtual().name("weft-item").start(() -> work(task));
        } else if (!thread.equals(Thread.currentThread())) {
            LockSupport.unpark(thread);
        }
    }

    private static @Nullable Thread threadOf(Task task) {
        return task.thread;
    }

    private static IllegalStateException stuck() {
        return new IllegalStateException("some items wait at a barrier or group operation that others never reach");
    }

    /** Unwinds a waiting task. A kernel has no {@code try}, so nothing can stop it. */
    private static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;

        Abandoned() {
            super(null, null, false, false);
        }
    }
}
