package dev.weft.internal.launch;

import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.queue.BoundLaunch;
import dev.weft.internal.queue.Command;
import dev.weft.internal.queue.TrackedBuffer;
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

    /** A plan depends on the words only through the twins' verdicts, and the lengths of local arrays. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(RangeSpec range, TrackedBuffer[] targets, long[] words, Draft draft, BoundLaunch launch) {}

    Binder(LoadedKernel kernel, Planner planner) {
        this.kernel = kernel;
        this.planner = planner;
    }

    /** Of the draft, only the words count. */
    BoundLaunch bind(RangeSpec range, Draft given, LaunchArrays arrays) {
        for (int age = 0, from = newest; age < REMEMBERED; age++) {
            Entry entry = latest[(from - age) & (REMEMBERED - 1)];
            if (entry != null
                    && arrays.areIn(entry.targets)
                    && range.isSameAs(entry.range)
                    && suits(entry, given, arrays)) {
                return entry.launch;
            }
        }
        return bindAfresh(range, given, arrays);
    }

    /** The words say which elements of each array are reached, so if they are equal nothing else need be read. */
    private boolean suits(Entry entry, Draft given, LaunchArrays arrays) {
        int count = kernel.words();
        return Arrays.equals(entry.words, 0, count, given.words, 0, count)
                || (!kernel.sizesLocalArrays()
                        && arrays.areSameAs(entry.launch.arrays())
                        && planner.choosesAlike(entry.draft, given));
    }

    private BoundLaunch bindAfresh(RangeSpec range, Draft given, LaunchArrays arrays) {
        Draft draft = new Draft(kernel, Arrays.copyOf(given.words, kernel.words()));
        BoundLaunch launch = draft.bind(planner.plan(range, draft, arrays).program, arrays, arrays.accesses(kernel));
        int slot = (newest + 1) % REMEMBERED;
        newest = slot;
        TrackedBuffer[] targets =
                launch.arrays().stream().map(Command.Access::target).toArray(TrackedBuffer[]::new);
        latest[slot] = new Entry(range, targets, draft.words, draft, launch);
        return launch;
    }
}
