package dev.weft.backend.cpu.host;

import dev.weft.DeviceException;
import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Gate;
import dev.weft.backend.Marker;
import dev.weft.backend.Program;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands on a thread of its own, which exists only while there has lately been work. Waking that thread, and being
 * woken by it, takes longer than many a launch, so a thread that waits for commands yet to start may run them itself.
 */
final class HostQueue implements DriverQueue {
    private static final int IDLE_SECONDS = 5;

    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            1,
            1,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedTransferQueue<>(),
            Thread.ofPlatform().name("weft-queue").daemon().factory(),
            // A call can come after the queue has closed, if a waiter has run the commands that it was for.
            new ThreadPoolExecutor.DiscardPolicy());

    private final Backlog backlog = new Backlog(thread);
    private final boolean waitersRunCommands;

    /** The first since the last marker. Only commands touch it. */
    private @Nullable DeviceException failure;

    HostQueue(boolean waitersRunCommands) {
        this.waitersRunCommands = waitersRunCommands;
        thread.allowCoreThreadTimeOut(true);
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
        enqueue(((HostMarker) marker).arrival::join);
    }

    @Override
    public Gate gate() {
        Semaphore opened = new Semaphore(0);
        enqueue(opened::acquireUninterruptibly);
        return opened::release;
    }

    @Override
    public void close() {
        thread.shutdown();
    }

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
        public long nanoTime() {
            return arrival.join().nanoTime();
        }
    }
}
