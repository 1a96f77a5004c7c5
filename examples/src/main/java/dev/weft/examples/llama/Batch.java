package dev.weft.examples.llama;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.BFloat16View3;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.WorkItem;

/** The steps between the products of many tokens. Each token is a row, and an item's y. */
final class Batch {
    private static final int GROUP = 256;

    private Batch() {}

    /** A token starts as nothing, and its embedding is the first change. */
    @Kernel
    static void embed(WorkItem it, BFloat16Array embedding, IntArray tokens, FloatView2 x, BFloat16View2 change) {
        x.set(it.y(), it.x(), 0);
        change.set(it.y(), it.x(), embedding.get(tokens.get(it.y()) * x.extent(1) + it.x()));
    }

    /** Adds the last change to a token, and divides a copy by its root mean square. A group has a token. */
    @Kernel(groupSize = GROUP)
    static void addAndNormalize(GroupItem it, FloatView2 x, BFloat16View2 change, FloatArray gain, BFloat16View2 out) {
        int token = it.groupX();
        float squares = 0;
        for (int i = it.localIndex(); i < x.extent(1); i += GROUP) {
            float sum = x.get(token, i) + change.get(token, i);
            x.set(token, i, sum);
            squares = Math.fma(sum, sum, squares);
        }
        float scale = 1 / FloatMath.sqrt(it.reduce(squares, Float::sum) / x.extent(1) + Shape.EPSILON);
        for (int i = it.localIndex(); i < x.extent(1); i += GROUP) {
            out.set(token, i, x.get(token, i) * scale * gain.get(i));
        }
    }

    /**
     * Turns each pair of the queries in place, and adds the turned keys and the values to the cache. An item has a pair.
     *
     * @param keys by head, position and width, from the batch's first position on, as the rotations and the values are
     */
    @Kernel
    static void rotate(
            WorkItem it, BFloat16View2 projected, FloatView2 rotations, BFloat16View3 keys, BFloat16View3 values) {
        int token = it.y();
        int column = 2 * it.x();
        int keyHeads = (int) keys.extent(0);
        int headWidth = (int) keys.extent(2);
        int pair = column % headWidth;
        // The heads of the queries are negative.
        int head = column / headWidth - ((int) projected.extent(1) / headWidth - 2 * keyHeads);
        float even = projected.get(token, column);
        float odd = projected.get(token, column + 1);
        if (head >= keyHeads) {
            values.set(head - keyHeads, token, pair, even);
            values.set(head - keyHeads, token, pair + 1, odd);
            return;
        }
        float cosine = rotations.get(token, pair);
        float sine = rotations.get(token, pair + 1);
        float first = even * cosine - odd * sine;
        float second = odd * cosine + even * sine;
        if (head >= 0) {
            keys.set(head, token, pair, first);
            keys.set(head, token, pair + 1, second);
        } else {
            projected.set(token, column, first);
            projected.set(token, column + 1, second);
        }
    }

    /** SwiGLU, of gates and up-projections in turn. */
    @Kernel
    static void gate(WorkItem it, BFloat16View2 pairs, BFloat16View2 hidden) {
        float gate = pairs.get(it.y(), 2L * it.x());
        hidden.set(it.y(), it.x(), gate / (1 + FloatMath.exp(-gate)) * pairs.get(it.y(), 2L * it.x() + 1));
    }
}
