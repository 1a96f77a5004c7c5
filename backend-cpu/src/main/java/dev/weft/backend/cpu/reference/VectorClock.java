package dev.weft.backend.cpu.reference;

import org.jspecify.annotations.Nullable;

/**
 * An immutable map from positive keys to times, which are 0 where absent. It is a binary trie whose versions share nodes,
 * so a chain of releases through a million items costs a few nodes for each, not a copy.
 */
final class VectorClock {
    static final VectorClock EMPTY = new VectorClock(0, null, null);

    private final long time;
    private final @Nullable VectorClock even;
    private final @Nullable VectorClock odd;

    private VectorClock(long time, @Nullable VectorClock even, @Nullable VectorClock odd) {
        this.time = time;
        this.even = even;
        this.odd = odd;
    }

    long get(long key) {
        VectorClock node = this;
        for (long path = key; path > 1 && node != EMPTY; path >>= 1) {
            node = node.child(path & 1);
        }
        return node.time;
    }

    /** With the key's time raised to at least the one given. */
    VectorClock raise(long key, long least) {
        if (key == 1) {
            return with(Math.max(time, least), child(0), child(1));
        }
        VectorClock raised = child(key & 1).raise(key >> 1, least);
        return (key & 1) == 0 ? with(time, raised, child(1)) : with(time, child(0), raised);
    }

    /** The later time for every key. */
    VectorClock join(VectorClock other) {
        if (this == other || other == EMPTY) {
            return this;
        }
        if (this == EMPTY) {
            return other;
        }
        long later = Math.max(time, other.time);
        VectorClock evens = child(0).join(other.child(0));
        VectorClock odds = child(1).join(other.child(1));
        return other.is(later, evens, odds) ? other : with(later, evens, odds);
    }

    private VectorClock with(long newTime, VectorClock evens, VectorClock odds) {
        return is(newTime, evens, odds) ? this : new VectorClock(newTime, evens, odds);
    }

    private boolean is(long sameTime, VectorClock evens, VectorClock odds) {
        return time == sameTime && child(0) == evens && child(1) == odds;
    }

    private VectorClock child(long bit) {
        VectorClock child = bit == 0 ? even : odd;
        return child == null ? EMPTY : child;
    }
}
