package dev.weft.backend.common.system;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers through calls in which a driver may replace them.
 *
 * <p>The JVM turns signals into null checks, safepoints and {@code ArithmeticException}s. PoCL takes the handlers over
 * while it lists devices, after which Java's {@code 1 / 0} gives 1. Intel's CPU runtime does so while it creates a
 * context, after which that division crashes the JVM. A driver built on LLVM may also do so in its first build. So the
 * handlers are saved and put back. Other Java threads run meanwhile, so a watcher puts them back as the call goes on,
 * which cuts their exposure from the length of the call to one turn of the watcher.
 */
public final class SignalHandlers {
    private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");
    private static final int LAST_SIGNAL = 31;

    /** Room for any system's {@code struct sigaction}, whose first member is the handler. */
    private static final long ACTION_BYTES = 256;

    private static final long START_TURN_NANOS = 20_000;
    private static final long BUILD_TURN_NANOS = 1_000_000;

    private static final MemorySegment SAVED = Arena.global().allocate((LAST_SIGNAL + 1) * ACTION_BYTES, Long.BYTES);
    private static final MemorySegment CURRENT = Arena.global().allocate(ACTION_BYTES, Long.BYTES);

    /** Only the first of overlapping calls saves, since a later one could take a driver's handlers for the JVM's. */
    private static int calls;

    private SignalHandlers() {}

    /** For what happens once, and is watched closely. */
    public static <T> T keptThroughStart(Supplier<T> call) {
        return keptThrough(call, START_TURN_NANOS);
    }

    public static <T> T keptThroughBuild(Supplier<T> call) {
        return keptThrough(call, BUILD_TURN_NANOS);
    }

    /** Asks Intel's CPU runtime not to install its crash handlers at all, which leaves no exposure. */
    public static void declineCrashHandlers() {
        if (!WINDOWS) {
            Libc.setenv("CL_DISABLE_STACK_TRACE", "1");
        }
    }

    private static <T> T keptThrough(Supplier<T> call, long turnNanos) {
        if (WINDOWS) {
            return call.get();
        }
        Watcher watcher = new Watcher(turnNanos);
        enter();
        try {
            watcher.start();
            watcher.hasStarted.acquireUninterruptibly();
            return call.get();
        } finally {
            leave(watcher);
        }
    }

    private static final class Watcher extends Thread {
        final Semaphore hasStarted = new Semaphore(0);
        private final long turnNanos;

        /** Guarded by the lock of {@code SignalHandlers}. */
        boolean isOver;

        Watcher(long turnNanos) {
            super("weft-signal-watcher");
            this.turnNanos = turnNanos;
            setDaemon(true);
        }

        @Override
        public void run() {
            hasStarted.release();
            while (takeTurn(this)) {
                LockSupport.parkNanos(turnNanos);
            }
        }
    }

    private static synchronized boolean takeTurn(Watcher watcher) {
        if (!watcher.isOver) {
            restore();
        }
        return !watcher.isOver;
    }

    private static synchronized void enter() {
        if (calls++ == 0) {
            for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
                Libc.sigaction(signal, 0, SAVED.address() + signal * ACTION_BYTES);
            }
            restore(); // The first turn in a JVM is slow, so it comes before the driver's.
        }
    }

    private static synchronized void leave(Watcher watcher) {
        watcher.isOver = true;
        restore();
        calls--;
    }

    private static void restore() {
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
            long saved = signal * ACTION_BYTES;
            if (Libc.sigaction(signal, 0, CURRENT.address()) == 0
                    && MemorySegment.mismatch(CURRENT, 0, Long.BYTES, SAVED, saved, saved + Long.BYTES) >= 0) {
                Libc.sigaction(signal, SAVED.address() + saved, 0);
            }
        }
    }
}
