package dev.weft.processor.lower;

import java.util.Set;
import java.util.TreeSet;

/**
 * What only a whole kernel shows, and changes how it is lowered from the start. Few kernels have any, so each is first
 * lowered without.
 *
 * @param needsFlags whether private arrays of objects must tell which elements are null
 * @param nullable the arrays among the arguments that the kernel tests for null, by their place among them all
 */
record Findings(boolean needsFlags, Set<Integer> nullable) {
    /** These, and what the kernel has shown under them. */
    Findings after(Lowering context) {
        Set<Integer> tested = new TreeSet<>(nullable);
        context.references
                .testedMemories()
                .forEach(memory -> context.parameters.numberOf(memory).ifPresent(tested::add));
        return new Findings(needsFlags || (context.unset.lacksFlags() && context.references.meetsNull()), tested);
    }
}
