package dev.weft.internal.queue;

import dev.weft.internal.queue.Command.Access;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the earlier commands that each of a sequence must follow, from the elements that they read and write. */
final class DependencyAnalysis {
    /** Ancestry takes quadratic memory, so it is known only among this many commands. */
    private static final int BLOCK = 8192;

    private static final int NOBODY = -1;

    /** For each buffer, its runs by their first elements. Each lasts until the next. */
    private final Map<TrackedBuffer, NavigableMap<Long, Run>> buffers = new HashMap<>();

    /** For each command of the current block, those of the block that it follows, however indirectly. */
    private final List<BitSet> ancestors = new ArrayList<>();

    private int count;

    /** Elements that have the same last writer, and the same readers since. */
    private record Run(int writer, List<Integer> readers) {
        Run(int writer) {
            this(writer, new ArrayList<>());
        }
    }

    /** Takes the next command, and returns the indices of those that it depends on, in ascending order. */
    List<Integer> add(List<Access> accesses) {
        NavigableSet<Integer> conflicts = new TreeSet<>();
        for (Access access : accesses) {
            for (Run run : runsIn(access).values()) {
                conflicts.add(run.writer);
                if (access.writes()) {
                    conflicts.addAll(run.readers);
                }
            }
        }
        conflicts.remove(NOBODY);
        accesses.forEach(this::note);
        List<Integer> dependencies = reduce(conflicts.descendingSet());
        count++;
        return dependencies;
    }

    private void note(Access access) {
        NavigableMap<Long, Run> runs = runsIn(access);
        if (!access.writes()) {
            runs.values().forEach(run -> run.readers.add(count));
        } else if (!runs.isEmpty()) {
            runs.clear();
            runs.put(access.reach().from(), new Run(count));
        }
    }

    /** None, for an array that a kernel takes only the length of. */
    private NavigableMap<Long, Run> runsIn(Access access) {
        if (!access.reads() && !access.writes()) {
            return new TreeMap<>();
        }
        NavigableMap<Long, Run> runs =
                buffers.computeIfAbsent(access.target(), _ -> new TreeMap<>(Map.of(0L, new Run(NOBODY))));
        splitAt(runs, access.reach().from());
        splitAt(runs, access.reach().to());
        return runs.subMap(access.reach().from(), true, access.reach().to(), false);
    }

    private static void splitAt(NavigableMap<Long, Run> runs, long element) {
        if (!runs.containsKey(element)) {
            Run across = Objects.requireNonNull(runs.floorEntry(element)).getValue();
            runs.put(element, new Run(across.writer, new ArrayList<>(across.readers)));
        }
    }

    /** Leaves out each conflict that a later one follows already. */
    private List<Integer> reduce(Collection<Integer> latestFirst) {
        if (ancestors.size() == BLOCK) {
            ancestors.clear();
        }
        int first = count - ancestors.size();
        BitSet followed = new BitSet();
        List<Integer> kept = new ArrayList<>();
        for (int earlier : latestFirst) {
            if (earlier < first) {
                kept.add(earlier);
            } else if (!followed.get(earlier - first)) {
                kept.add(earlier);
                followed.set(earlier - first);
                followed.or(ancestors.get(earlier - first));
            }
        }
        ancestors.add(followed);
        return List.copyOf(kept.reversed());
    }
}
