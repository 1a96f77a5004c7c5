package dev.weft.internal.fault;

import dev.weft.backend.DriverQueue;
import dev.weft.internal.fault.Fault.Call;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The faults of a queue up to some point, or those that spoilt some elements. The set is immutable, and bounded: of each
 * thread's faults it keeps as many of the first as one exception shows, and the latest. Used with the device's lock.
 */
public final class Faults {
    public static final Faults NONE = new Faults(List.of());

    private static final int MAX_SUPPRESSED = 8;
    private static final int MAX_OF_ONE_THREAD = 1 + MAX_SUPPRESSED + 1;
    private static final int MAX_OF_ALL_THREADS = DriverQueue.CAPACITY;

    private final List<Fault> faults;

    private Faults(List<Fault> faults) {
        this.faults = faults;
    }

    public boolean isEmpty() {
        return faults.isEmpty();
    }

    public Faults with(Fault latest) {
        List<Fault> kept = new ArrayList<>(faults.size() + 1);
        int alike = 1;
        for (Fault fault : faults) {
            if (!fault.isSettled() && (fault.submitter != latest.submitter || ++alike <= MAX_OF_ONE_THREAD)) {
                kept.add(fault);
            }
        }
        if (kept.size() == MAX_OF_ALL_THREADS) {
            kept.removeFirst();
        }
        kept.add(latest);
        return new Faults(kept);
    }

    /** It is empty only if both are. */
    public Faults and(Faults others) {
        if (isEmpty() || others == this) {
            return others;
        }
        Faults both = this;
        for (Fault fault : others.faults) {
            both = fault.isSettled() || faults.contains(fault) ? both : both.with(fault);
        }
        return both;
    }

    public void throwDue(Call call) {
        if (!isEmpty()) {
            throwDue(List.of(this), call);
        }
    }

    /** Throws the oldest, with a few of the others suppressed in it. */
    public static void throwDue(List<Faults> sets, Call call) {
        List<Fault> due = new ArrayList<>();
        for (Faults set : sets) {
            for (Fault fault : set.faults) {
                if (fault.isDue(call)) {
                    fault.noteThrown(call);
                    due.add(fault);
                }
            }
        }
        if (!due.isEmpty()) {
            due.sort(Comparator.comparingLong(fault -> fault.time));
            RuntimeException first = due.getFirst().exception();
            due.stream().skip(1).limit(MAX_SUPPRESSED).forEach(fault -> first.addSuppressed(fault.exception()));
            throw first;
        }
    }

    /** A read throws even what has been thrown before. */
    public void refuseRead() {
        if (!isEmpty()) {
            throwDue(Call.READ);
            Fault known = faults.getLast();
            known.noteThrown(Call.READ);
            throw known.exception();
        }
    }

    /** What the future of an event fails with. */
    @Nullable
    public Fault showTo(long recorder, long recordedAt) {
        Fault first = null;
        for (Fault fault : faults) {
            if (fault.showTo(recorder, recordedAt) && first == null) {
                first = fault;
            }
        }
        return first;
    }
}
