package dev.weft.internal.queue;

import dev.weft.DeviceException;
import dev.weft.backend.Marker;
import dev.weft.internal.fault.Faults;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A marker in a timeline, and what is known of it. Guarded by the device's lock. One that its timeline has shown to nobody
 * is used again once it is passed, so that a loop of launches allocates nothing.
 */
public final class Fence {
    final Timeline timeline;

    /** Its place among the timeline's fences. */
    long number;

    /** The last command before it. */
    long ticket;

    /** The fences of other timelines that this one began to wait for since its previous fence. */
    List<Fence> upstream = List.of();

    /** The waits for the host, in any timeline, that come before it and were in force when it was made. */
    List<HostWait> holds = List.of();

    /** The wait that comes straight before it, which it closes. */
    @Nullable
    HostWait ownHold;

    private boolean shared;
    private boolean timed;
    private volatile boolean passed = true;
    private @Nullable CompletableFuture<@Nullable Void> whenPassed;
    private @Nullable Marker marker;
    private Faults faults = Faults.NONE;
    private long nanoTime;
    private @Nullable Throwable failure;

    /** The start of a timeline, passed already. */
    Fence(Timeline timeline) {
        this.timeline = timeline;
    }

    /** Makes it the next of its timeline. It must be new, or {@linkplain #isReusable reusable}. */
    void place(long number, long ticket, List<Fence> upstream, List<HostWait> holds, Marker marker, boolean timed) {
        this.number = number;
        this.ticket = ticket;
        this.upstream = upstream;
        this.holds = holds;
        this.marker = marker;
        this.timed = timed;
        passed = false;
        failure = null;
    }

    /** Notes that someone may keep it, so it must stand for this point for ever. */
    Fence share() {
        shared = true;
        return this;
    }

    boolean isReusable() {
        return passed && !shared;
    }

    boolean isPassed() {
        return passed;
    }

    /** Whether it cannot be passed until the host signals an event. */
    public boolean isHeld() {
        return !holds.isEmpty() && !holds.stream().allMatch(HostWait::isReleased);
    }

    public void releaseHolds() {
        holds.forEach(HostWait::release);
    }

    /** Waits until it is passed, letting go of the lock meanwhile. */
    public void await() {
        timeline.progress.await(this);
    }

    /** Has it awaited in the background. */
    public void watch() {
        timeline.progress.watch(this);
    }

    /** The future completes under the lock, so stages on it must be asynchronous or brief. */
    public CompletableFuture<?> whenPassed() {
        watch();
        if (whenPassed == null) {
            whenPassed = passed ? CompletableFuture.completedFuture(null) : new CompletableFuture<>();
        }
        return whenPassed;
    }

    /** Null once it is passed. */
    @Nullable
    Marker marker() {
        return marker;
    }

    /** Whether awaiting its marker would not block. If the driver fails, that is where it will say so. */
    boolean isReached() {
        try {
            return !isHeld() && (marker == null || marker.isReached());
        } catch (RuntimeException failed) {
            return true;
        }
    }

    /** Blocks in the driver. Called once, without the lock. */
    void awaitMarker() {
        try {
            if (marker != null) {
                marker.await();
                nanoTime = timed ? marker.nanoTime() : 0;
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    /** Makes what to throw if the driver could not finish the commands before this fence. */
    @Nullable
    Supplier<RuntimeException> failure() {
        Throwable cause = failure;
        if (cause == null) {
            return null;
        }
        String message = "Work on " + timeline.device.facts + " failed: " + cause.getMessage();
        return () -> new DeviceException(message, cause);
    }

    /** Those of the commands before it, once it is passed. */
    public Faults faults() {
        return faults;
    }

    void pass() {
        faults = timeline.faults();
        upstream = List.of();
        holds = List.of();
        if (ownHold != null) {
            timeline.device.holds.remove(ownHold);
            ownHold.close();
        }
        if (marker != null) {
            marker.close();
            marker = null;
        }
        passed = true;
        if (whenPassed != null) {
            whenPassed.complete(null); // Last, since what follows it may free the queue.
        }
    }

    public long nanoTime() {
        Supplier<RuntimeException> failed = failure();
        if (failed != null) {
            throw failed.get();
        }
        return nanoTime;
    }
}
