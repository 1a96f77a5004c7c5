package dev.weft.internal.runtime;

import dev.weft.backend.Buffer;
import java.lang.ref.PhantomReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * The state of an allocation: its buffer, and the work in flight on it. Conflicts are tracked for the whole, not for
 * slices. Guarded by the device's lock.
 */
final class Block {
    /** The size of the buffer, which for a pooled one may be more than was asked for. */
    final long capacity;

    private final Memory memory;
    private final long bytes;
    private final PhantomReference<Object> owner;
    private final List<Use> uses = new ArrayList<>(1);
    private final SequencedSet<Faults.Fault> faults = new LinkedHashSet<>();
    private volatile @Nullable Buffer buffer;
    private volatile boolean closed;
    private boolean needsZeros;
    private boolean reused;
    private int commands;

    /** The use, while there is just one: most blocks stay with one queue, and then need no search. */
    private @Nullable Use sole;

    /** The latest commands of one timeline on this block. */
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

    Block(Memory memory, Buffer buffer, long capacity, long bytes, Object owner) {
        this.memory = memory;
        this.buffer = buffer;
        this.capacity = capacity;
        this.bytes = bytes;
        this.owner = new PhantomReference<>(owner, null);
        this.needsZeros = buffer.hostMemory() == null;
    }

    Buffer buffer() {
        return Objects.requireNonNull(buffer, "The array was freed");
    }

    /** Gives up the buffer, so that a closed array which the user still holds keeps no memory alive. */
    Buffer takeBuffer() {
        Buffer taken = buffer();
        buffer = null;
        closed = true;
        uses.clear();
        sole = null;
        faults.clear();
        return taken;
    }

    boolean isClosed() {
        return closed;
    }

    boolean isDropped() {
        return owner.refersTo(null);
    }

    void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The array is closed.");
        }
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
            int width = (int) Math.min(Long.lowestOneBit(bytes), Long.BYTES);
            timeline.driver.fill(buffer(), 0, bytes, 0, width);
            needsZeros = false;
        }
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

    /** Notes that a command has ended. */
    void release() {
        if (--commands == 0 && closed) {
            memory.recycle(this);
        }
    }

    /** The fences that a read or write by the host must wait for. */
    List<Fence> conflicts(boolean writes) {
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
    Timeline unfencedWriter() {
        for (Use use : uses) {
            if (!use.timeline.isFenced(use.lastWrite)) {
                return use.timeline;
            }
        }
        return null;
    }

    /** Ends its use. It is recycled when the commands in flight have ended. */
    void close() {
        if (!closed) {
            closed = true;
            memory.noteClosed(this);
            if (commands == 0) {
                memory.recycle(this);
            } else {
                conflicts(true).forEach(Fence::watch);
            }
        }
    }

    /** Notes that nothing will read what the commands so far leave here. */
    void reuse() {
        reused = true;
    }

    /** Whether a command is the first since {@link #reuse}. Those before it may still be in flight, and fail. */
    boolean takeReuse() {
        boolean first = reused;
        reused = false;
        return first;
    }

    void forgetFaults() {
        faults.clear();
    }

    void spoil(Faults.Fault fault) {
        while (!faults.isEmpty() && faults.getFirst().isSeen()) {
            faults.removeFirst();
        }
        faults.add(fault);
    }

    /** The oldest. Those that have been thrown meanwhile are forgotten on the way. */
    List<Faults.Fault> unseenFaults(int most) {
        List<Faults.Fault> unseen = new ArrayList<>();
        for (Iterator<Faults.Fault> rest = faults.iterator(); rest.hasNext() && unseen.size() < most; ) {
            Faults.Fault fault = rest.next();
            if (fault.isSeen()) {
                rest.remove();
            } else {
                unseen.add(fault);
            }
        }
        return unseen;
    }

    void throwFaults(Faults ledger) {
        if (!faults.isEmpty()) {
            ledger.throwAmong(unseenFaults(Integer.MAX_VALUE));
        }
    }
}
