package dev.weft.internal.queue;

import dev.weft.DevicePolicy;
import dev.weft.GroupItem;
import dev.weft.backend.Buffer;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Marker;
import dev.weft.backend.NativeHandles;
import dev.weft.internal.driver.SyncScope;
import dev.weft.internal.fault.Fault;
import dev.weft.internal.fault.Faults;
import dev.weft.internal.fault.KernelFault;
import dev.weft.internal.profile.Activity;
import dev.weft.internal.profile.Activity.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of a queue. Commands get consecutive tickets, and cost no event in the driver: a fence is made only when
 * something has to wait.
 *
 * <p>Every method but {@link #closeDropped} is called with the device's lock held once.
 */
public final class Timeline {
    /** So that a full queue can wait for its oldest commands while the device still has others to run. */
    private static final int FENCE_INTERVAL = DriverQueue.CAPACITY / 2;

    public final DeviceContext device;
    final Progress progress;

    private final DriverQueue driver;
    private final @Nullable Command[] ring = new Command[DriverQueue.CAPACITY];
    private final List<Fence> upstream = new ArrayList<>();

    /** The latest regular fences, older first. When the next is due, a full queue has waited for the older. */
    private final Fence[] pacers;

    private final boolean syncsEachSubmission;
    private Faults faults = Faults.NONE;
    private Fence newest;
    private long submitted;
    private long completed;
    private long lastPrinter;
    private volatile boolean closed;
    private boolean released;

    Timeline(DeviceContext device, DriverQueue driver) {
        this.device = device;
        this.driver = driver;
        this.progress = new Progress(this, device.lock);
        this.syncsEachSubmission = device.facts.policies().contains(DevicePolicy.SYNC_EACH_SUBMISSION);
        this.newest = new Fence(this);
        this.pacers = new Fence[] {new Fence(this), new Fence(this)};
    }

    /** Whoever has the lock and a queue that is not freed may use its commands' buffers and any program too. */
    public DriverQueue driver() {
        if (released || !device.lock.isHeldByCurrentThread()) {
            throw new IllegalStateException("A queue was used after it was freed, or without its device's lock");
        }
        return driver;
    }

    public boolean isOpen() {
        return !closed && device.isOpen();
    }

    public void requireOpen() {
        device.requireOpen();
        if (closed) {
            throw new IllegalStateException("The queue is closed.");
        }
    }

    boolean isComplete(long ticket) {
        return ticket <= completed;
    }

    boolean isFenced(long ticket) {
        return ticket <= newest.ticket;
    }

    public boolean hasRoom() {
        return submitted - completed < DriverQueue.CAPACITY;
    }

    /** Waits until a command can be added. That lets go of the lock, so anything else must be checked afterwards. */
    public void awaitRoom(boolean prints) {
        while (true) {
            requireOpen();
            if (!hasRoom()) {
                awaitCommand(completed + 1);
            } else if (prints && !isComplete(lastPrinter)) {
                awaitCommand(lastPrinter);
            } else {
                return;
            }
        }
    }

    private void awaitCommand(long ticket) {
        if (isFenced(ticket) && !Thread.currentThread().isVirtual()) {
            progress.awaitCommand(ticket);
        } else {
            fenceAfter(ticket).await();
        }
    }

    /** As {@link #awaitRoom}, and until no replay that conflicts with the command is only partly submitted. */
    public void awaitTurn(boolean prints, List<Command.Access> accesses) {
        awaitRoom(prints);
        while (device.loopsOver(accesses)) {
            device.loopEnded.awaitUninterruptibly();
            awaitRoom(prints);
        }
    }

    /** As {@link #awaitTurn}, and until no host event holds the command back, since a driver may keep such ones on the host. */
    public void awaitUnheldTurn(List<Command.Access> accesses) {
        List<Fence> held = List.of();
        do {
            held.forEach(Fence::await);
            awaitTurn(false, accesses);
            held = device.holds.isEmpty() ? List.of() : heldBefore(accesses);
        } while (!held.isEmpty());
    }

    private List<Fence> heldBefore(List<Command.Access> accesses) {
        Stream<Fence> conflicts =
                accesses.stream().flatMap(access -> access.target().conflicts(access.writes()).stream());
        return Stream.concat(Stream.of(end()), conflicts).filter(Fence::isHeld).toList();
    }

    long latestTicket() {
        return submitted;
    }

    /** Starts a command, for which there must be room. If the driver then refuses it, it passes as one that did nothing. */
    public Command begin(boolean prints, List<Command.Access> accesses) {
        if (submitted - newest.ticket >= FENCE_INTERVAL) {
            place(nextPacer(), submitted, false);
        }
        submitted++;
        Command command = ring[slot(submitted)];
        if (command == null) {
            command = new Command(this);
            ring[slot(submitted)] = command;
        }
        if (prints) {
            lastPrinter = submitted;
        }
        command.start(submitted, accesses);
        return command;
    }

    /** Enqueues a launch. There must be room for it, and its arrays must be open. */
    public void submit(BoundLaunch launch, long[] words, @Nullable Consumer<GroupItem> method) {
        Command command = begin(!launch.kernel().facts().printSites().isEmpty(), launch.arrays());
        command.launches(launch, words, method);
        Stopwatch stopwatch = Stopwatch.start(this);
        driver().launch(launch.program(), command);
        if (stopwatch != null) {
            stopwatch.stopAndRecord(new Activity.Launch(
                    device.facts.id(), launch.kernel(), launch.size().product(), (int)
                            launch.group().product()));
        }
        submitted(command);
    }

    void submit(Step.Copy copy) {
        Command command = begin(false, copy.accesses());
        Stopwatch stopwatch = Stopwatch.start(this);
        Buffer source = copy.source().target().buffer();
        Buffer target = copy.target().target().buffer();
        driver().copy(source, copy.sourceOffset(), target, copy.targetOffset(), copy.bytes());
        submitted(command, stopwatch, Route.WITHIN_DEVICE, copy.bytes());
    }

    void submit(Step.Fill fill) {
        Command command = begin(false, fill.accesses());
        Stopwatch stopwatch = Stopwatch.start(this);
        Buffer target = fill.target().target().buffer();
        driver().fill(target, fill.offset(), fill.bytes(), fill.pattern(), fill.patternBytes());
        submitted(command, stopwatch, Route.FILL, fill.bytes());
    }

    /** Has another library enqueue a command. It must be its {@linkplain #awaitUnheldTurn turn}, and its arrays open. */
    public void lend(List<Command.Access> accesses, Consumer<NativeHandles> borrower) {
        Command command = begin(false, accesses);
        Stopwatch stopwatch = Stopwatch.start(this);
        try {
            driver().lend(handles -> Callbacks.run("the body of enqueueNative", () -> borrower.accept(handles)));
            if (stopwatch != null) {
                stopwatch.stopAndRecord(new Activity.NativeWork(device.facts.id()));
            }
        } catch (Throwable failure) {
            command.abandon(failure);
            throw failure;
        } finally {
            submitted(command);
        }
    }

    private void submitted(Command command, @Nullable Stopwatch stopwatch, Route route, long bytes) {
        if (stopwatch != null) {
            stopwatch.stopAndRecord(new Activity.Copy(device.facts.id(), route, bytes));
        }
        submitted(command);
    }

    private static int slot(long ticket) {
        return (int) (ticket % DriverQueue.CAPACITY);
    }

    /** Makes later commands wait for a fence of any timeline of the device. */
    public void follow(Fence fence) {
        follow(fence, submitted);
    }

    /** The same for the command that has begun, which the driver must not have got yet. */
    void followBeforeCommand(Fence fence) {
        follow(fence, submitted - 1);
    }

    private void follow(Fence fence, long lastEarlier) {
        if (fence.timeline != this && !fence.isPassed() && !upstream.contains(fence)) {
            if (!isFenced(lastEarlier) && fence.isHeld()) {
                newFence(lastEarlier, false); // As in hold().
            }
            driver().waitFor(Objects.requireNonNull(fence.marker()));
            upstream.add(fence);
        }
    }

    /** Makes later commands wait for the host. */
    public HostWait hold() {
        end(); // So that waiting for earlier commands does not mean waiting for the host.
        HostWait hold = new HostWait(driver().gate());
        device.holds.add(hold);
        Fence after = newFence(false);
        after.ownHold = hold;
        after.holds = Stream.concat(after.holds.stream(), Stream.of(hold)).toList();
        return hold;
    }

    /** Follows the driver's taking a command. Like {@link #awaitRoom}, it may let go of the lock. */
    public void submitted(Command command) {
        command.accept();
        if (syncsEachSubmission && !SyncScope.isSuspended()) {
            end().await();
        }
    }

    /** The earliest fence after a command that is not known to be complete. */
    Fence fenceAfter(long ticket) {
        return isFenced(ticket) ? progress.covering(ticket).share() : newFence(false);
    }

    /** A fence after everything so far. */
    public Fence end() {
        return isFenced(submitted) && upstream.isEmpty() ? newest.share() : newFence(false);
    }

    /** A timed fence after everything so far. */
    public Fence newEventFence() {
        if (progress.pendingFences() >= FENCE_INTERVAL) {
            newest.share().watch(); // Or events that nobody awaits would pile up.
        }
        return newFence(true);
    }

    /** A timed fence before the command that has begun, which the driver must not have got yet. */
    Fence fenceBeforeCommand() {
        return newFence(submitted - 1, true);
    }

    private Fence newFence(boolean timed) {
        return newFence(submitted, timed);
    }

    private Fence newFence(long ticket, boolean timed) {
        return place(new Fence(this).share(), ticket, timed);
    }

    private Fence nextPacer() {
        Fence older = pacers[0];
        pacers[0] = pacers[1];
        pacers[1] = older.isReusable() ? older : new Fence(this);
        return pacers[1];
    }

    private Fence place(Fence fence, long ticket, boolean timed) {
        Marker marker = driver().mark(timed);
        List<HostWait> holds = device.holds.isEmpty() ? List.of() : holdsInForce();
        fence.place(newest.number + 1, ticket, List.copyOf(upstream), holds, marker, timed);
        newest = fence;
        upstream.clear();
        progress.add(fence);
        return fence;
    }

    private List<HostWait> holdsInForce() {
        return Stream.concat(Stream.of(newest), upstream.stream())
                .flatMap(fence -> fence.holds.stream())
                .filter(hold -> !hold.isReleased())
                .distinct()
                .toList();
    }

    /** The one unfinished command that prints, if it is no later than the ticket. */
    @Nullable
    Command printerUpTo(long ticket) {
        return !isComplete(lastPrinter) && lastPrinter <= ticket ? ring[slot(lastPrinter)] : null;
    }

    /** Those of the commands that have retired. */
    Faults faults() {
        return faults;
    }

    Fault addFault(long submitter, KernelFault reported) {
        return addFault(submitter, () -> device.exceptions.apply(reported));
    }

    private Fault addFault(long submitter, Supplier<RuntimeException> exception) {
        Fault fault = new Fault(submitter, exception);
        faults = faults.with(fault);
        return fault;
    }

    /** If the driver failed, there is no knowing at which command, so that is a fault of each thread that has one. */
    void retireUpTo(Fence fence) {
        Supplier<RuntimeException> failure = fence.failure();
        if (failure != null && completed == fence.ticket) {
            addFault(Fault.NOBODY, failure);
        }
        Fault lost = null;
        while (completed < fence.ticket) {
            Command command = Objects.requireNonNull(ring[slot(++completed)]);
            if (failure != null && (lost == null || lost.submitter != command.submitter())) {
                lost = addFault(command.submitter(), failure);
            }
            command.retire(lost);
        }
    }

    /** Refuses further work, waits for the rest, and frees the driver's queue. Several threads may be doing so. */
    public void close() {
        closed = true;
        end().await();
        release();
    }

    private void release() {
        if (!released) {
            released = true;
            device.forget(this);
            device.release(driver::close);
        }
    }

    /** Its faults stay with the device, to be thrown by a read, or by waiting for or closing the device. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void closeDropped() {
        try (var _ = device.locked()) {
            if (isOpen()) {
                closed = true;
                end().whenPassed().thenRun(this::release);
            }
        }
    }
}
