package dev.weft.algorithms.internal.tensor;

import dev.weft.BFloat16View4;
import dev.weft.FloatLike;
import dev.weft.FloatLikeTile;
import dev.weft.FloatLikeView2;
import dev.weft.FloatLikeView4;
import dev.weft.FloatMath;
import dev.weft.FloatTile;
import dev.weft.HalfView4;
import dev.weft.Kernel;
import dev.weft.TileItem;
import dev.weft.TileRoute;

/** Attention by an online softmax, so that no score leaves its group. A group's Y is its head, and Z its sequence. */
final class FlashAttention {
    static final int SMALL_HEAD = 64;
    static final int LARGE_HEAD = 128;

    private static final float LOG2_E = 1.442695f;

    private FlashAttention() {}

    /** How many queries a group has. */
    static int queries(TileRoute route) {
        return route == TileRoute.WGMMA || route == TileRoute.MMA_SYNC ? 128 : 32;
    }

    private static <F extends FloatLike<F>> void attend(
            TileItem it,
            FloatLikeView4<F> q,
            FloatLikeView4<F> k,
            FloatLikeView4<F> v,
            boolean isCausal,
            FloatLikeView4<F> out,
            int size) {
        int rows = queries(it.route());
        int step = it.route() == TileRoute.MMA_SYNC ? rows / 2 : rows;
        int shared = it.groupY() / (int) (q.extent(1) / k.extent(1));
        FloatLikeView2<F> keys = k.at(0, it.groupZ()).at(0, shared);
        FloatLikeView2<F> values = v.at(0, it.groupZ()).at(0, shared);
        int length = (int) k.extent(2);
        // The last queries have the most keys, so they start first.
        int first = (it.groupCountX() - 1 - it.groupX()) * rows;
        int firstSees = isCausal ? first + length - (int) q.extent(2) + 1 : length;
        float scale = LOG2_E / (float) Math.sqrt((float) q.extent(3));
        FloatLikeTile<F> queries = it.load(q.at(0, it.groupZ()).at(0, it.groupY()), first, 0, rows, size);
        FloatTile most = it.full(rows, 1, Float.NEGATIVE_INFINITY);
        FloatTile total = it.full(rows, 1, 0);
        FloatTile sum = it.full(rows, size, 0);
        for (int key = 0; key < Math.min(firstSees + rows - 1, length); key += step) {
            FloatTile scores = it.full(rows, step, 0)
                    .mma(queries, it.load(keys, key, 0, step, size).transposed());
            int seen = firstSees - key;
            int left = length - key;
            if (seen < step) {
                scores = scores.map(
                        (row, column, x) -> column < Math.min(seen + row, left) ? x : Float.NEGATIVE_INFINITY);
            }
            FloatTile newMost = most.zip(scores.reduceRows(Math::max), Math::max);
            FloatTile weights = scores.zip(newMost, (x, top) -> FloatMath.exp2((x - top) * scale));
            FloatTile decay = most.zip(newMost, (old, top) -> FloatMath.exp2((old - top) * scale));
            total = total.zip(decay, (x, by) -> x * by).zip(weights.reduceRows(Float::sum), Float::sum);
            sum = sum.zip(decay, (x, by) -> x * by).mma(weights.toTypeOf(queries), it.load(values, key, 0, step, size));
            most = newMost;
        }
        it.store(out.at(0, it.groupZ()).at(0, it.groupY()), first, 0, sum.zip(total, (x, by) -> x / by));
    }

    @Kernel(fastMath = true)
    static void halves64(TileItem it, HalfView4 q, HalfView4 k, HalfView4 v, boolean isCausal, HalfView4 out) {
        attend(it, q, k, v, isCausal, out, SMALL_HEAD);
    }

    @Kernel(fastMath = true)
    static void halves128(TileItem it, HalfView4 q, HalfView4 k, HalfView4 v, boolean isCausal, HalfView4 out) {
        attend(it, q, k, v, isCausal, out, LARGE_HEAD);
    }

    @Kernel(fastMath = true)
    static void bfloat16s64(
            TileItem it, BFloat16View4 q, BFloat16View4 k, BFloat16View4 v, boolean isCausal, BFloat16View4 out) {
        attend(it, q, k, v, isCausal, out, SMALL_HEAD);
    }

    @Kernel(fastMath = true)
    static void bfloat16s128(
            TileItem it, BFloat16View4 q, BFloat16View4 k, BFloat16View4 v, boolean isCausal, BFloat16View4 out) {
        attend(it, q, k, v, isCausal, out, LARGE_HEAD);
    }
}
