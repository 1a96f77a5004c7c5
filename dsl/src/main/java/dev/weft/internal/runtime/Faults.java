package dev.weft.internal.runtime;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A device's faults that have not been thrown yet, oldest first. Guarded by the device's lock. */
final class Faults {
    /** One wait throws every fault that it covers: the first, with a few of the others suppressed in it. */
    private static final int MAX_SUPPRESSED = 8;

    private final Set<Fault> unseen = new LinkedHashSet<>();

    /** The exception is made when it is thrown, so that its stack trace is the waiter's. */
    final class Fault {
        private final Timeline timeline;
        private final long ticket;
        private final Supplier<RuntimeException> exception;

        private Fault(Timeline timeline, long ticket, Supplier<RuntimeException> exception) {
            this.timeline = timeline;
            this.ticket = ticket;
            this.exception = exception;
        }

        boolean isSeen() {
            return !unseen.contains(this);
        }
    }

    Fault add(Timeline timeline, long ticket, Supplier<RuntimeException> exception) {
        Fault fault = new Fault(timeline, ticket, exception);
        unseen.add(fault);
        return fault;
    }

    boolean isEmpty() {
        return unseen.isEmpty();
    }

    void throwAll() {
        throwAmong(List.copyOf(unseen));
    }

    /** Throws the faults of the commands before a fence in its timeline. */
    void throwUpTo(Fence fence) {
        if (!isEmpty()) {
            throwAmong(upTo(fence).toList());
        }
    }

    /** Throws the first of those, but keeps it: for a future, which may have been abandoned. */
    void showUpTo(Fence fence) {
        upTo(fence).findFirst().ifPresent(fault -> {
            throw fault.exception.get();
        });
    }

    private Stream<Fault> upTo(Fence fence) {
        return unseen.stream().filter(fault -> fault.timeline == fence.timeline && fault.ticket <= fence.ticket);
    }

    void throwAmong(Collection<Fault> candidates) {
        RuntimeException first = null;
        int suppressed = 0;
        for (Fault fault : candidates) {
            if (!unseen.remove(fault)) {
                continue;
            }
            if (first == null) {
                first = fault.exception.get();
            } else if (suppressed++ < MAX_SUPPRESSED) {
                first.addSuppressed(fault.exception.get());
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
