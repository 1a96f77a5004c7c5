package dev.weft.internal.runtime;

import dev.weft.backend.DriverDevice;
import dev.weft.backend.support.DeviceFacts;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * An open device. One lock guards all of its bookkeeping, and the enqueueing of commands. It is never held while waiting
 * for the device, building a kernel, allocating, or copying the user's data.
 */
final class DeviceState {
    final DeviceLock lock = new DeviceLock();
    final Faults faults = new Faults();

    /** The waits for the host that have not been passed. Safe to read without the lock. */
    final Set<Hold> holds = ConcurrentHashMap.newKeySet();

    final Map<MemorySegment.Scope, PinnedArena> pinnedArenas = new ConcurrentHashMap<>();
    final DeviceFacts facts;
    final DriverDevice driver;
    final Memory memory;
    final Kernels kernels;
    final Transfers transfers;
    final Staging staging;
    final Timeline defaultTimeline;

    private final List<Timeline> timelines = new ArrayList<>();
    private final Condition vacated = lock.newCondition();
    private final CompletableFuture<@Nullable Void> freed = new CompletableFuture<>();

    /** The device itself, and each pinned arena, whose memory would go with the driver. */
    private final AtomicInteger driverUsers = new AtomicInteger(1);

    private int visitors;
    private volatile boolean closed;

    DeviceState(DeviceFacts facts, DriverDevice driver) {
        this.facts = facts;
        this.driver = driver;
        memory = new Memory(this, facts);
        kernels = new Kernels(this);
        staging = new Staging(this);
        transfers = new Transfers(this);
        defaultTimeline = newTimeline();
        OpenDevices.add(this);
    }

    /** Takes the lock, for a {@code try} statement to let go of. */
    DeviceLock locked() {
        lock.lock();
        return lock;
    }

    boolean isOpen() {
        return !closed;
    }

    void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The device " + facts + " is closed.");
        }
        driver.requireUsable();
    }

    /** Keeps the driver from being closed until {@link #leave}, for work that is done without the lock. */
    void enter() {
        try (var _ = locked()) {
            requireOpen();
            visitors++;
        }
    }

    void leave() {
        try (var _ = locked()) {
            if (--visitors == 0) {
                vacated.signalAll();
            }
        }
    }

    /** Frees something of the driver's on the reaper, since that may wait for the device. Called with the lock. */
    void release(Runnable free) {
        if (closed) {
            free.run();
            return;
        }
        visitors++;
        Background.REAPER.execute(() -> {
            try {
                free.run();
            } finally {
                leave();
            }
        });
    }

    Timeline newTimeline() {
        try (var _ = locked()) {
            requireOpen();
            Timeline timeline = new Timeline(this, driver.newQueue());
            timelines.add(timeline);
            return timeline;
        }
    }

    void forget(Timeline timeline) {
        timelines.remove(timeline);
    }

    /** Fences after all work so far. Called with the lock. */
    List<Fence> ends() {
        return timelines.stream().map(Timeline::end).toList();
    }

    void synchronize() {
        try (var _ = locked()) {
            requireOpen();
            ends().forEach(Fence::await);
            faults.throwAll();
        }
    }

    /** Keeps the driver open, even past the device's close, until {@link #letGoOfDriver}. */
    void keepDriver() {
        driverUsers.incrementAndGet();
    }

    void letGoOfDriver() {
        if (driverUsers.decrementAndGet() == 0) {
            driver.close();
        }
    }

    /** Several threads may be doing so. All wait, and the first frees what it can and gets the faults. */
    void close() {
        boolean first = refuseWork();
        if (first) {
            freeAllButArenas();
        }
        freed.join();
        pinnedArenas.values().forEach(PinnedArena::tryClose);
        try (var _ = locked()) {
            if (first) {
                faults.throwAll();
            }
        } catch (RuntimeException fault) {
            if (!pinnedArenas.isEmpty()) {
                fault.addSuppressed(arenaInUse());
            }
            throw fault;
        }
        if (!pinnedArenas.isEmpty()) {
            throw arenaInUse();
        }
    }

    private void freeAllButArenas() {
        try {
            try (var _ = locked()) {
                drain();
            }
            memory.close();
            staging.close();
            kernels.close();
            letGoOfDriver();
        } finally {
            OpenDevices.remove(this);
            freed.complete(null);
        }
    }

    private IllegalStateException arenaInUse() {
        return new IllegalStateException("The device " + facts
                + " is closed, but I/O or a native call is still using a segment of its pinned memory."
                + " When that has ended, close the segment's arena or the device again to free it.");
    }

    /** Returns false if another call got there first. */
    private boolean refuseWork() {
        try (var _ = locked()) {
            boolean first = !closed;
            closed = true;
            return first;
        }
    }

    private void drain() {
        holds.forEach(Hold::release);
        while (visitors > 0) {
            vacated.awaitUninterruptibly();
        }
        List.copyOf(timelines).forEach(Timeline::close);
    }

    void closeDropped() {
        if (!closed) {
            Background.REAPER.execute(() -> OpenDevices.reportingFaults(this::close));
        }
    }
}
