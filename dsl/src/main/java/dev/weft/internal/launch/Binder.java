package dev.weft.internal.launch;

import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.queue.BoundLaunch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Binds the launches of one kernel on one device. A loop repeats some, so it remembers the latest. Any thread may use it. */
final class Binder {
    private static final int REMEMBERED = 16;

    final Planner planner;
    private final LoadedKernel kernel;

    /** Entries are immutable, so threads that race can only lose one. */
    private final @Nullable Entry[] latest = new Entry[REMEMBERED];

    private int newest;

    /** A plan depends on the words only through the shortcut's verdict, and the lengths of local arrays. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(RangeSpec range, boolean isAdmitted, long[] words, BoundLaunch launch) {}

    Binder(LoadedKernel kernel, Planner planner) {
        this.kernel = kernel;
        this.planner = planner;
    }

    /** Of the draft, only the words count. */
    BoundLaunch bind(RangeSpec range, Draft given, LaunchArrays arrays, boolean mayTakeShortcut) {
        boolean isAdmitted = planner.admits(range, given, mayTakeShortcut);
        int count = kernel.words();
        for (int age = 0, from = newest; age < REMEMBERED; age++) {
            Entry entry = latest[Math.floorMod(from - age, REMEMBERED)];
            if (entry != null
                    && entry.isAdmitted == isAdmitted
                    && range.isSameAs(entry.range)
                    && arrays.areSameAs(entry.launch.arrays())
                    && (!kernel.sizesLocalArrays() || Arrays.equals(entry.words, 0, count, given.words, 0, count))) {
                return entry.launch;
            }
        }
        Draft draft = new Draft(kernel, Arrays.copyOf(given.words, count));
        BoundLaunch launch = draft.bind(planner.plan(range, draft, isAdmitted).program, arrays.accesses(kernel));
        int slot = (newest + 1) % REMEMBERED;
        newest = slot;
        latest[slot] = new Entry(range, isAdmitted, draft.words, launch);
        return launch;
    }
}
