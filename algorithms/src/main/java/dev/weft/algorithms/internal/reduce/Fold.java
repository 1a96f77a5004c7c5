package dev.weft.algorithms.internal.reduce;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.Range;

/**
 * A built-in reduction, as the host sees it.
 *
 * @param first reduces elements
 * @param rest reduces the results of parts
 */
public record Fold<A extends DeviceArray, B extends DeviceArray>(
        Kind kind, Launcher<A, B> first, Launcher<B, B> rest, Class<B> results) {
    public enum Kind {
        /** Has a value for no elements. */
        TOTAL,
        /** Is a total that rounds, so the axes must keep their order. */
        ROUNDED_TOTAL,
        /** Is one of the elements. */
        ELEMENT,
        /** Is the position of one, so the axes must keep their order. */
        POSITION;

        boolean keepsOrder() {
            return this == ROUNDED_TOTAL || this == POSITION;
        }

        boolean needsElements() {
            return this == ELEMENT || this == POSITION;
        }
    }

    public interface Launcher<A, B> {
        void launch(CommandQueue queue, Range range, ReductionPass pass, A x, B out);
    }
}
