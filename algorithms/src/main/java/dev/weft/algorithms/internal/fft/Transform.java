package dev.weft.algorithms.internal.fft;

import dev.weft.CommandQueue;
import dev.weft.Real;

/** A transform of one length, in one dimension. */
sealed interface Transform<R extends Real<R>> permits MixedRadix, Bluestein {
    static <R extends Real<R>> Transform<R> of(Constants<R> constants, long length) {
        return Lengths.isSmooth(length) ? MixedRadix.of(constants, length) : Bluestein.of(constants, length);
    }

    /** The signals may be the same elements. An inverse is divided by the length. */
    void run(CommandQueue queue, Signals<R> in, Signals<R> out, boolean inverse);
}
