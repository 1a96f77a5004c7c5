package dev.weft.algorithms.internal.reduce;

import dev.weft.CommandQueue;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;

/**
 * A built-in reduction, as the host sees it.
 *
 * @param first reduces elements
 * @param rest reduces the results of parts
 * @param like any number of the results' type
 */
public record Fold<N extends Num<N>, R extends Num<R>>(Kind kind, Launcher<N, R> first, Launcher<R, R> rest, R like) {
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

    public interface Launcher<N extends Num<N>, R extends Num<R>> {
        void launch(CommandQueue queue, Range range, ReductionPass pass, NumArray<N> x, NumArray<R> out);
    }
}
