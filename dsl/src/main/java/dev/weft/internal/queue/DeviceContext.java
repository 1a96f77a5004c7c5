package dev.weft.internal.queue;

import dev.weft.backend.DriverDevice;
import dev.weft.backend.SharedMemory;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.fault.Fault.Call;
import dev.weft.internal.fault.Faults;
import dev.weft.internal.fault.KernelFault;
import dev.weft.internal.threads.Background;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A device's driver and its queues. One lock guards all of its bookkeeping, and the enqueueing of commands. It is never held while waiting
 * for the device, building a kernel, allocating, or copying the user's data. It is held while another library enqueues.
 *
 * <p>No call to the driver can outlive its handle, because there are only two ways to make one: through a {@link Visit},
 * which closing waits for, and through {@link Timeline#driver()}, which needs the lock and a queue that is not freed.
 */
public final class DeviceContext {
    public final DeviceLock lock = new DeviceLock();

    /** The waits for the host that have not been passed. Safe to read without the lock. */
    public final Set<HostWait> holds = ConcurrentHashMap.newKeySet();

    public final DeviceFacts facts;
    public final boolean callsMethod;
    final Function<KernelFault, RuntimeException> exceptions;
    public final Timeline defaultTimeline;

    /** By the thread that is making each. Safe to read without the lock. */
    final Map<Thread, Recording> recordings = new ConcurrentHashMap<>();

    /** The driver's graphs that have not been freed. */
    final Set<BuiltGraph> graphs = new HashSet<>();

    /** The graphs whose replay, as a loop, is only partly submitted. */
    final List<Graph> looping = new ArrayList<>();

    final Condition loopEnded = lock.newCondition();

    private final DriverDevice driver;
    private final Visit visit = new Visit();
    private final List<Timeline> timelines = new ArrayList<>();
    private final Queue<Runnable> toFree = new ArrayDeque<>();
    private final Condition vacated = lock.newCondition();

    /** The device itself, and each pinned arena, whose memory would go with the driver. */
    private final AtomicInteger driverUsers = new AtomicInteger(1);

    private Faults ofClosedQueues = Faults.NONE;
    private int visitors;
    private volatile boolean closed;

    public DeviceContext(DeviceFacts facts, DriverDevice driver, Function<KernelFault, RuntimeException> exceptions) {
        this.facts = facts;
        this.driver = driver;
        this.exceptions = exceptions;
        callsMethod = driver.callsMethod();
        defaultTimeline = newTimeline();
    }

    /** Takes the lock, for a {@code try} statement to let go of. */
    public DeviceLock locked() {
        lock.lock();
        return lock;
    }

    public boolean isOpen() {
        return !closed;
    }

    public void requireOpen() {
        if (!lock.isHeldByCurrentThread()) {
            visit().close();
        } else if (closed) {
            throw new IllegalStateException("The device " + facts + " is closed.");
        } else {
            driver.requireUsable();
        }
    }

    /** To be used like the driver: during a visit, or with the lock and a buffer that is open. */
    public SharedMemory sharedMemory() {
        requireOpen();
        return driver.sharedMemory()
                .orElseThrow(
                        () -> new UnsupportedOperationException(
                                facts + " cannot share memory or queues with other"
                                        + " libraries: its back end gives out no addresses. Open a cuda or levelzero device, or copy."));
    }

    /** The graph that this thread is recording, if any. */
    public @Nullable Recording recording() {
        return recordings.isEmpty() ? null : recordings.get(Thread.currentThread());
    }

    /** For a call that cannot be recorded. Making it at once would put it before work that it should follow. */
    public void refuseIfRecording(String call) {
        Callbacks.refuseReentry();
        if (recording() != null) {
            throw new IllegalStateException("Cannot " + call + " while recording a LaunchGraph on " + facts
                    + ": nothing runs until it is replayed. Only launches, fills and copies within the device can be"
                    + " recorded; do the rest before or after.");
        }
    }

    boolean loopsOver(List<Command.Access> accesses) {
        for (int index = 0; index < looping.size(); index++) {
            if (looping.get(index).conflictsWith(accesses)) {
                return true;
            }
        }
        return false;
    }

    /** For work that is done without the lock. The device frees nothing until the visit is closed. */
    public Visit visit() {
        try (var _ = locked()) {
            requireOpen();
            visitors++;
            return visit;
        }
    }

    public final class Visit implements AutoCloseable {
        private Visit() {}

        public DriverDevice driver() {
            return driver;
        }

        @Override
        public void close() {
            leave();
        }
    }

    private void leave() {
        try (var _ = locked()) {
            if (--visitors == 0) {
                vacated.signalAll();
            }
        }
    }

    /** Frees something of the driver's on a reaper, since that may wait for the device. Called with the lock. */
    public void release(Runnable free) {
        if (closed) {
            free.run();
            return;
        }
        toFree.add(free);
        if (toFree.size() == 1) {
            visitors++;
            Background.REAPERS.execute(this::reap);
        }
    }

    /** One at a time, so that a driver which is slow to free holds up no other device. */
    private void reap() {
        Runnable free;
        try (var _ = locked()) {
            free = toFree.element();
        }
        try {
            free.run();
        } finally {
            try (var _ = locked()) {
                toFree.remove();
                if (toFree.isEmpty()) {
                    leave();
                } else {
                    Background.REAPERS.execute(this::reap);
                }
            }
        }
    }

    public Timeline newTimeline() {
        try (var _ = locked()) {
            requireOpen();
            Timeline timeline = new Timeline(this, driver.newQueue());
            timelines.add(timeline);
            return timeline;
        }
    }

    void forget(Timeline timeline) {
        timelines.remove(timeline);
        ofClosedQueues = ofClosedQueues.and(timeline.faults());
    }

    /** Of all queues. Called with the lock. */
    public void throwFaults(Call call) {
        List<Faults> all = new ArrayList<>(List.of(ofClosedQueues));
        for (Timeline timeline : timelines) {
            all.add(timeline.faults());
        }
        Faults.throwDue(all, call);
    }

    /** Fences after all work so far. Called with the lock. */
    public List<Fence> ends() {
        return timelines.stream().map(Timeline::end).toList();
    }

    public void synchronize() {
        refuseIfRecording("wait for the device");
        try (var _ = locked()) {
            requireOpen();
            ends().forEach(Fence::await);
            throwFaults(Call.DEVICE_WAIT);
        }
    }

    /** Keeps the driver open, even past the device's close, until {@link #letGoOfDriver}. */
    public void keepDriver() {
        driverUsers.incrementAndGet();
    }

    public void letGoOfDriver() {
        if (driverUsers.decrementAndGet() == 0) {
            driver.close();
        }
    }

    public void abandon() {
        driver.abandon();
    }

    /** Returns false if another call got there first. */
    public boolean refuseWork() {
        try (var _ = locked()) {
            boolean first = !closed;
            closed = true;
            return first;
        }
    }

    /** Waits for all work, and closes the queues and graphs. Called with the lock. */
    public void drain() {
        holds.forEach(HostWait::release);
        while (visitors > 0) {
            vacated.awaitUninterruptibly();
        }
        List.copyOf(timelines).forEach(Timeline::close);
        List.copyOf(graphs).forEach(BuiltGraph::close);
    }

    /** A lock that {@code try} can let go of. Passing lambdas would read as well, but each costs start-up a millisecond. */
    public static final class DeviceLock extends ReentrantLock implements AutoCloseable {
        private static final long serialVersionUID = 1;

        @Override
        public void lock() {
            Callbacks.refuseReentry();
            super.lock();
        }

        @Override
        public void close() {
            unlock();
        }
    }
}
