package dev.weft.internal.queue;

import dev.weft.backend.Buffer;
import dev.weft.internal.fault.Faults;
import dev.weft.internal.fault.Spoilage;
import dev.weft.internal.fault.Spoilage.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A buffer, the work in flight on it, and what faults have spoilt. Conflicts are tracked for the whole, not for slices.
 * Guarded by the device's lock.
 */
public abstract class TrackedBuffer {
    private final long bytes;
    private final List<Use> uses = new ArrayList<>(1);
    private volatile @Nullable Buffer buffer;
    private volatile boolean closed;
    private boolean needsZeros;
    private boolean reused;
    private int commands;

    /** Null while every element is sound. */
    private @Nullable Spoilage spoilage;

    /** The use, while there is just one: most buffers stay with one queue, and then need no search. */
    private @Nullable Use sole;

    /** The latest commands of one timeline on this buffer. */
    private static final class Use {
        final Timeline timeline;
        long lastAccess;
        long lastWrite;

        Use(Timeline timeline) {
            this.timeline = timeline;
        }

        /** Whether a read or write must wait for this timeline. */
        boolean conflicts(boolean writes) {
            return !timeline.isComplete(writes ? lastAccess : lastWrite);
        }

        Fence fence(boolean writes) {
            return timeline.fenceAfter(writes ? lastAccess : lastWrite);
        }
    }

    protected TrackedBuffer(Buffer buffer, long bytes, boolean needsZeros) {
        this.buffer = buffer;
        this.bytes = bytes;
        this.needsZeros = needsZeros;
    }

    /** Called once it is closed, and no command uses it. */
    protected abstract void recycle();

    public Buffer buffer() {
        return Objects.requireNonNull(buffer, "The array was freed");
    }

    /** Gives up the buffer, so that a closed array which the user still holds keeps no memory alive. */
    public Buffer takeBuffer() {
        Buffer taken = buffer();
        buffer = null;
        closed = true;
        uses.clear();
        sole = null;
        spoilage = null;
        return taken;
    }

    public boolean isClosed() {
        return closed;
    }

    public void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The array is closed.");
        }
    }

    /** Whether its first command, which zeroes it, is still to come. */
    public boolean needsZeros() {
        return needsZeros;
    }

    /** Notes a command, which is about to be enqueued, and makes its timeline wait for others where they conflict. */
    void acquire(Timeline timeline, long ticket, boolean writes) {
        commands++;
        boolean changes = writes || needsZeros;
        Use own = sole != null && sole.timeline == timeline ? sole : followOthers(timeline, changes);
        own.lastAccess = ticket;
        own.lastWrite = changes ? ticket : own.lastWrite;
        // Zeroing waits for the first use, and joins its queue, so that allocating ties no two queues together.
        if (needsZeros) {
            timeline.driver().fill(buffer(), 0, bytes, 0, widestPattern(bytes));
            needsZeros = false;
        }
    }

    /** The bytes in the widest pattern that a fill of this size can have. */
    public static int widestPattern(long bytes) {
        return (int) Math.min(Long.lowestOneBit(bytes), Long.BYTES);
    }

    /** Returns the timeline's own use. */
    private Use followOthers(Timeline timeline, boolean writes) {
        Use own = null;
        sole = null;
        for (int index = uses.size() - 1; index >= 0; index--) {
            Use use = uses.get(index);
            if (use.timeline == timeline) {
                own = use;
            } else if (use.timeline.isComplete(use.lastAccess)) {
                uses.remove(index);
            } else if (use.conflicts(writes)) {
                timeline.followBeforeCommand(use.fence(writes));
            }
        }
        if (own == null) {
            own = new Use(timeline);
            uses.add(own);
        }
        if (uses.size() == 1) {
            sole = own;
        }
        return own;
    }

    /** Keeps the buffer until {@link #release}, for the host to use in place. */
    public void retain() {
        commands++;
    }

    /** Notes that a command has ended. */
    public void release() {
        if (--commands == 0 && closed) {
            recycle();
        }
    }

    /** As {@link #release}, for a caller that may have added commands since the buffer was closed. */
    void releaseAfterCommands() {
        release();
        if (closed) {
            conflicts(true).forEach(Fence::watch);
        }
    }

    /** The fences that a read or write by the host must wait for. */
    public List<Fence> conflicts(boolean writes) {
        List<Fence> fences = new ArrayList<>();
        for (Use use : uses) {
            if (use.conflicts(writes)) {
                fences.add(use.fence(writes));
            }
        }
        return fences;
    }

    /** The timeline with a write in flight that no fence follows yet, if any. */
    @Nullable
    public Timeline unfencedWriter() {
        for (Use use : uses) {
            if (!use.timeline.isFenced(use.lastWrite)) {
                return use.timeline;
            }
        }
        return null;
    }

    /** Ends its use, which must not have ended. */
    protected final void retire() {
        closed = true;
        if (commands == 0) {
            recycle();
        } else {
            conflicts(true).forEach(Fence::watch);
        }
    }

    /** Notes that nothing will read what the commands so far leave here. */
    public void reuse() {
        if (commands == 0) {
            mendAll();
        } else {
            reused = true;
        }
    }

    /** Whether a command is the first since {@link #reuse}. Those before it may still be in flight, and fail. */
    boolean takeReuse() {
        boolean first = reused;
        reused = false;
        return first;
    }

    public boolean isSpoilt() {
        return spoilage != null;
    }

    public Faults faultsIn(Reach reach) {
        return spoilage == null || reach.count() == 0 ? Faults.NONE : spoilage.faultsIn(reach);
    }

    void spoil(Reach reach, Faults causes) {
        if (reach.count() > 0) {
            spoilage = spoilage == null ? new Spoilage() : spoilage;
            spoilage.spoil(reach, causes);
        }
    }

    public void mend(Reach reach) {
        if (spoilage != null && reach.count() > 0) {
            spoilage.mend(reach);
            spoilage = spoilage.isEmpty() ? null : spoilage;
        }
    }

    void mendAll() {
        spoilage = null;
    }
}
