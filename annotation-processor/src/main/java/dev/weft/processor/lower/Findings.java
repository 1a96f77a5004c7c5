package dev.weft.processor.lower;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What only a whole kernel shows, and changes how it is lowered from the start. Few kernels have any, so each is first
 * lowered without.
 *
 * @param needsFlags whether private arrays of objects must tell which elements are null
 * @param nullable the arrays among the arguments that the kernel tests for null, by their place among them all
 * @param elements what the private arrays whose types are open must have room for
 */
record Findings(boolean needsFlags, Set<Integer> nullable, Map<InferredShapes.Site, Shape> elements) {
    /** Ends a lowering that cannot go on under the findings that it began with. */
    static final class Outgrown extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Findings findings;

        Outgrown(Findings findings) {
            super(null, null, false, false);
            this.findings = findings;
        }
    }

    Findings with(Map<InferredShapes.Site, Shape> otherElements) {
        return new Findings(needsFlags, nullable, otherElements);
    }

    /** These, and what the kernel has shown under them. */
    Findings after(Lowering context) {
        Set<Integer> tested = new TreeSet<>(nullable);
        context.references
                .testedMemories()
                .forEach(memory -> context.parameters.numberOf(memory).ifPresent(tested::add));
        return new Findings(
                needsFlags || (context.unset.lacksFlags() && context.references.meetsNull()), tested, elements);
    }
}
