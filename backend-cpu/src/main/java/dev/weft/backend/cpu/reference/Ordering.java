package dev.weft.backend.cpu.reference;

import java.util.List;

/**
 * What happens before one item's next access. Its own barriers need only a comparison of times. What it learns through
 * memory is a vector clock, in which one entry can stand for a whole group or sub-group up to a barrier.
 */
final class Ordering {
    /** From the narrowest to the widest. */
    enum Scope {
        ITEM,
        SUB_GROUP,
        GROUP,
        LAUNCH
    }

    private final Grid grid;
    private final Group group;
    private final Team subGroup;
    private final long number;

    /** Ordered before this item. */
    private VectorClock acquired = VectorClock.EMPTY;

    /** Seen by relaxed atomics: the next fence acquires it. */
    private VectorClock observed = VectorClock.EMPTY;

    /** Ordered before the last fence: relaxed atomics release it. */
    private VectorClock fenced = VectorClock.EMPTY;

    /** The time of the last fence, or 0 if there has been an access since. */
    private long freshFence;

    Ordering(Group group, Team subGroup, long number) {
        this.grid = group.execution.grid;
        this.group = group;
        this.subGroup = subGroup;
        this.number = number;
    }

    /** At a barrier, each member learns what any knows. */
    static void share(List<Item> members) {
        Ordering pool = members.getFirst().ordering;
        for (Item member : members) {
            pool.acquired = pool.acquired.join(member.ordering.acquired);
            pool.observed = pool.observed.join(member.ordering.observed);
            pool.fenced = pool.fenced.join(member.ordering.fenced);
        }
        for (Item member : members) {
            member.ordering.acquired = pool.acquired;
            member.ordering.observed = pool.observed;
            member.ordering.fenced = pool.fenced;
        }
    }

    /** A fence and the atomic just after it are one release, so whoever counts the last arrival may reset the counter. */
    long stampNext(Access.Kind kind) {
        long time = kind == Access.Kind.ATOMIC_WRITE && freshFence != 0 ? freshFence : group.time;
        freshFence = 0;
        return grid.stamp(number, time);
    }

    /** Whether the access with this stamp, if there is one, happens before whatever the item does next. */
    boolean follows(long stamp) {
        long other = grid.numberOf(stamp);
        long time = grid.timeOf(stamp);
        if (stamp == 0
                || other == number
                || (time <= group.team.lastBarrier && group.team.contains(other))
                || (time <= subGroup.lastBarrier && subGroup.contains(other))) {
            return true;
        }
        return acquired != VectorClock.EMPTY
                && (time <= acquired.get(key(Scope.GROUP, grid.firstInGroup(other)))
                        || time <= acquired.get(key(Scope.SUB_GROUP, grid.firstInSubGroup(other)))
                        || time <= acquired.get(key(Scope.ITEM, other)));
    }

    /** The narrowest scope that holds both this item and the one that made the stamp. */
    Scope scopeWith(long stamp) {
        long other = grid.numberOf(stamp);
        if (subGroup.contains(other)) {
            return other == number ? Scope.ITEM : Scope.SUB_GROUP;
        }
        return group.team.contains(other) ? Scope.GROUP : Scope.LAUNCH;
    }

    void acquire(VectorClock released) {
        acquired = acquired.join(released);
    }

    VectorClock release() {
        return acquired.raise(key(Scope.GROUP, group.team.first), group.team.lastBarrier)
                .raise(key(Scope.SUB_GROUP, subGroup.first), subGroup.lastBarrier)
                .raise(key(Scope.ITEM, number), group.time++);
    }

    /** A relaxed update passes on what the element carried, and returns what it carries now. */
    VectorClock update(VectorClock released) {
        observed = observed.join(released);
        return released.join(fenced);
    }

    void fence() {
        acquire(observed);
        freshFence = group.time;
        fenced = fenced.join(release());
    }

    @SuppressWarnings("EnumOrdinal") // Keys need only differ, and are never stored.
    private static long key(Scope scope, long first) {
        return (first + 1) * 4 + scope.ordinal();
    }
}
