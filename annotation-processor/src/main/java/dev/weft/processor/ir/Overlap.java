package dev.weft.processor.ir;

import java.util.Set;

/**
 * What is known of how the arrays of a launch overlap.
 *
 * @param isRuledOut whether an array that is written overlaps no other
 * @param coinciding the exceptions: any two of these may be one array, as when a kernel runs in place
 */
public record Overlap(boolean isRuledOut, Set<Memory> coinciding) {
    public static final Overlap ANY = new Overlap(false, Set.of());

    /** Whether nothing that is written through another parameter can be reached through this one, nor the reverse. */
    public boolean isUnaliased(Memory array) {
        return isRuledOut && !coinciding.contains(array);
    }

    /** Whether a write to the one may be a write to the other. */
    public boolean mayShare(Memory one, Memory other) {
        return one.equals(other) || (one.isGlobal() && other.isGlobal() && !isUnaliased(one) && !isUnaliased(other));
    }

    /** Of two that may share: whether they then share only the elements that have the same index in both. */
    public boolean startTogether(Memory one, Memory other) {
        return one.equals(other) || isRuledOut;
    }
}
