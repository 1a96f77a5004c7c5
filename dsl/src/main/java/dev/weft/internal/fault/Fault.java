package dev.weft.internal.fault;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * A command's failure, and who has heard of it. The thread that submitted the command hears of it once, whoever else
 * has. Its queue tells one other thread too, since work is often handed over. Guarded by the device's lock.
 */
public final class Fault {
    /** Stands in for a thread's id, which is positive. */
    public static final long NOBODY = 0;

    private static final long NEVER = Long.MAX_VALUE;
    private static final AtomicLong CLOCK = new AtomicLong();

    /** The calls that throw faults. */
    public enum Call {
        QUEUE_WAIT,
        QUEUE_CLOSE,
        DEVICE_WAIT,
        DEVICE_CLOSE,
        READ
    }

    final long time = now();
    public final long submitter;

    /** Called when it is thrown, so that the stack trace is the waiter's. */
    private final Supplier<RuntimeException> exception;

    private final Receipts thrown = new Receipts();

    /** Kept apart, since nobody need look at a future. */
    private final Receipts shownInFutures = new Receipts();

    /** The thread that it was last thrown to, and when. */
    private long hearer = NOBODY;

    private long heardAt;

    /** When the submitter was first told, and when the queue first told anyone. */
    private final class Receipts {
        long toSubmitter = NEVER;
        long byQueue = NEVER;

        boolean isDueTo(long thread, long asOf) {
            return toSubmitter >= asOf && (thread == submitter || byQueue >= asOf);
        }

        void note(long thread, boolean isByQueue, long when) {
            toSubmitter = thread == submitter ? Math.min(toSubmitter, when) : toSubmitter;
            byQueue = isByQueue ? Math.min(byQueue, when) : byQueue;
        }
    }

    public Fault(long submitter, Supplier<RuntimeException> exception) {
        this.submitter = submitter;
        this.exception = exception;
    }

    /** A logical time, which orders faults, their telling and events. */
    public static long now() {
        return CLOCK.incrementAndGet();
    }

    public RuntimeException exception() {
        return exception.get();
    }

    /** Whether no wait will throw it again. */
    boolean isSettled() {
        return thrown.toSubmitter != NEVER;
    }

    /** Whether a call by this thread is to throw it. */
    boolean isDue(Call call) {
        long thread = Thread.currentThread().threadId();
        return !isSettled()
                && thread != hearer
                && switch (call) {
                    case QUEUE_WAIT -> thrown.isDueTo(thread, NEVER);
                    case QUEUE_CLOSE -> thrown.byQueue == NEVER;
                    case DEVICE_WAIT, READ -> thread == submitter || hearer == NOBODY;
                    case DEVICE_CLOSE -> hearer == NOBODY;
                };
    }

    void noteThrown(Call call) {
        hearer = Thread.currentThread().threadId();
        heardAt = now();
        thrown.note(hearer, call == Call.QUEUE_WAIT || call == Call.QUEUE_CLOSE, heardAt);
    }

    /** Whether the future of an event is to fail with it. If so, that is noted, and those of later events do not. */
    boolean showTo(long recorder, long recordedAt) {
        boolean isDue = thrown.isDueTo(recorder, recordedAt)
                && shownInFutures.isDueTo(recorder, recordedAt)
                && (recorder != hearer || heardAt > recordedAt);
        if (isDue) {
            shownInFutures.note(recorder, true, recordedAt);
        }
        return isDue;
    }
}
