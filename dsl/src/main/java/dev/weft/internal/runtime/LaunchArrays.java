package dev.weft.internal.runtime;

import dev.weft.internal.plan.LoadedKernel;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The array arguments of a launch, which this keeps from being dropped, and the elements that each reaches. */
final class LaunchArrays {
    private @Nullable Allocation[] allocations = new Allocation[8];

    /** For each array, its first element and the one after its last. */
    private long[] bounds = new long[16];

    private int count;

    int count() {
        return count;
    }

    Allocation get(int array) {
        return Objects.requireNonNull(allocations[array]);
    }

    void add(Allocation allocation, long first, long span) {
        if (count == allocations.length) {
            allocations = Arrays.copyOf(allocations, 2 * count);
            bounds = Arrays.copyOf(bounds, 4 * count);
        }
        allocations[count] = allocation;
        bounds[2 * count] = first;
        bounds[2 * count + 1] = first + span;
        count++;
    }

    void clear() {
        while (count > 0) {
            allocations[--count] = null;
        }
    }

    boolean writesOverlap(LoadedKernel kernel) {
        for (int array = 0; array < count; array++) {
            if (writerOver(array, kernel) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** Another array that overlaps this one and is written, or -1. */
    int writerOver(int array, LoadedKernel kernel) {
        for (int other = 0; other < count; other++) {
            if (other != array && overlap(array, other) && kernel.writes(other)) {
                return other;
            }
        }
        return -1;
    }

    private boolean overlap(int one, int other) {
        return allocations[one] == allocations[other]
                && Math.max(bounds[2 * one], bounds[2 * other]) < Math.min(bounds[2 * one + 1], bounds[2 * other + 1]);
    }
}
