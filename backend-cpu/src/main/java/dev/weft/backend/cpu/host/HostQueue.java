package dev.weft.backend.cpu.host;

import dev.weft.DeviceException;
import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Gate;
import dev.weft.backend.Marker;
import dev.weft.backend.Program;
import dev.weft.internal.threads.ThreadPool;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands on threads that all queues share. Waking one, and being woken by it, takes longer than many a launch, so
 * a thread that waits for commands yet to start may run them itself.
 */
final class HostQueue implements DriverQueue {
    /** More than most machines have cores, so that a short launch need not wait for a few long ones. */
    private static final Executor THREADS =
            new ThreadPool("weft-queue", Math.max(32, Runtime.getRuntime().availableProcessors()));

    private final Backlog backlog = new Backlog(THREADS);
    private final boolean waitersRunCommands;

    /** The first since the last marker. Only commands touch it. */
    private @Nullable DeviceException failure;

    HostQueue(boolean waitersRunCommands) {
        this.waitersRunCommands = waitersRunCommands;
    }

    @Override
    public void launch(Program program, Dispatch dispatch) {
        enqueue(((HostProgram) program).prepare(dispatch.detach()));
    }

    @Override
    public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        MemorySegment from = ((HeapBuffer) source).hostMemory();
        MemorySegment to = ((HeapBuffer) target).hostMemory();
        enqueue(() -> MemorySegment.copy(from, sourceOffset, to, targetOffset, bytes));
    }

    @Override
    public void fill(Buffer target, long offset, long bytes, long pattern, int patternBytes) {
        enqueue(() -> ((HeapBuffer) target).fill(offset, bytes, pattern, patternBytes));
    }

    @Override
    public Marker mark(boolean timed) {
        CompletableFuture<Arrival> arrival = new CompletableFuture<>();
        backlog.add(() -> {
            arrival.complete(new Arrival(System.nanoTime(), failure));
            failure = null;
        });
        return new HostMarker(arrival);
    }

    @Override
    public void waitFor(Marker marker) {
        backlog.pauseUntil(((HostMarker) marker).arrival);
    }

    @Override
    public Gate gate() {
        CompletableFuture<Boolean> opened = new CompletableFuture<>();
        backlog.pauseUntil(opened);
        return () -> opened.complete(true);
    }

    @Override
    public void close() {}

    private void enqueue(Runnable command) {
        backlog.add(() -> {
            try {
                command.run();
            } catch (RuntimeException | Error thrown) {
                if (failure == null) {
                    failure = thrown instanceof DeviceException worded
                            ? worded
                            : new DeviceException("A command failed: " + thrown, thrown);
                }
            }
        });
    }

    private record Arrival(long nanoTime, @Nullable DeviceException failure) {}

    private final class HostMarker implements Marker {
        private final CompletableFuture<Arrival> arrival;

        HostMarker(CompletableFuture<Arrival> arrival) {
            this.arrival = arrival;
        }

        @Override
        public void await() {
            if (waitersRunCommands) {
                backlog.runUntil(arrival::isDone);
            }
            DeviceException failure = arrival.join().failure();
            if (failure != null) {
                throw failure;
            }
        }

        @Override
        public boolean isReached() {
            return arrival.isDone();
        }

        @Override
        public long nanoTime() {
            return arrival.join().nanoTime();
        }
    }
}
