package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.lwjgl.system.Platform;

/**
 * Keeps the JVM's signal handlers while a driver starts.
 *
 * <p>The JVM turns signals into null checks, safepoints and {@code ArithmeticException}s. PoCL takes the handlers over
 * while it lists devices, after which Java's {@code 1 / 0} gives 1; Intel's CPU runtime does so while it creates a
 * context, after which that division crashes the JVM. So the handlers are saved and put back. Other Java threads run
 * meanwhile, so a watcher also puts them back as it goes, which cuts their exposure from the length of the call to one
 * turn of the watcher.
 */
final class SignalHandlers {
    private static final int LAST_SIGNAL = 31;

    /** Room for any system's {@code struct sigaction}, whose first member is the handler. */
    private static final long ACTION_BYTES = 256;

    private static final long WATCH_NANOS = 50_000;

    private final MethodHandle sigaction = link();
    private final MemorySegment saved = Arena.ofAuto().allocate((LAST_SIGNAL + 1) * ACTION_BYTES, Long.BYTES);
    private final MemorySegment current = Arena.ofAuto().allocate(ACTION_BYTES, Long.BYTES);

    private SignalHandlers() {
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
            sigaction(signal, MemorySegment.NULL, savedFor(signal));
        }
    }

    /** One at a time, or a second caller could save a driver's handlers as if they were the JVM's. */
    static synchronized <T> T keptThrough(Supplier<T> call) {
        if (Platform.get() == Platform.WINDOWS) {
            return call.get();
        }
        SignalHandlers handlers = new SignalHandlers();
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<Void> watcher = CompletableFuture.runAsync(
                () -> {
                    while (!over.get()) {
                        handlers.restore();
                        LockSupport.parkNanos(WATCH_NANOS);
                    }
                },
                Thread.ofPlatform().name("weft-signal-watcher").daemon()::start);
        try {
            return call.get();
        } finally {
            over.set(true);
            watcher.join();
            handlers.restore();
        }
    }

    private void restore() {
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
            MemorySegment original = savedFor(signal);
            if (sigaction(signal, MemorySegment.NULL, current) == 0
                    && current.get(JAVA_LONG, 0) != original.get(JAVA_LONG, 0)) {
                sigaction(signal, original, MemorySegment.NULL);
            }
        }
    }

    private MemorySegment savedFor(int signal) {
        return saved.asSlice(signal * ACTION_BYTES, ACTION_BYTES);
    }

    private int sigaction(int signal, MemorySegment action, MemorySegment previous) {
        try {
            return (int) sigaction.invokeExact(signal, action, previous);
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot call sigaction", e);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle link() {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow("sigaction"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
    }
}
