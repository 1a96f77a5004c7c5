package dev.weft.internal.driver;

import dev.weft.backend.DriverQueue;

/** Where {@link dev.weft.DevicePolicy#SYNC_EACH_SUBMISSION} is suspended. */
public final class SyncScope {
    /** Names the thread, since subtasks can inherit a scoped value. */
    private static final ScopedValue<Thread> SUSPENDER = ScopedValue.newInstance();

    private SyncScope() {}

    public static void suspending(Runnable body) {
        ScopedValue.where(SUSPENDER, Thread.currentThread()).run(body);
    }

    /** A {@link DriverQueue} may ask: commands are enqueued on the thread that submitted them. */
    public static boolean isSuspended() {
        return SUSPENDER.isBound() && SUSPENDER.get().equals(Thread.currentThread());
    }
}
