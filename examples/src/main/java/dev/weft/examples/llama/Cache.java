package dev.weft.examples.llama;

import dev.weft.DeviceCode;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;

/** One layer's keys and values for the text so far. The axes of each are the head, the position and the head's width. */
@DeviceCode
record Cache<F extends FloatLike<F>>(
        FloatLikeArray<F> keys, FloatLikeArray<F> values, int heads, int positions, int runsPerHead) {
    int headWidth() {
        return runsPerHead * Runs.LENGTH;
    }

    long firstRun(int head, int position) {
        return ((long) head * positions + position) * runsPerHead;
    }

    /** Of one of the numbers that a token has in all heads together. */
    long index(int position, int column) {
        return firstRun(column / headWidth(), position) * Runs.LENGTH + column % headWidth();
    }
}
