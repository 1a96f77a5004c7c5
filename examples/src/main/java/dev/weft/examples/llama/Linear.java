package dev.weft.examples.llama;

import dev.weft.Float8;
import dev.weft.FloatArray;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;
import dev.weft.FloatMath;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.WorkItem;

/** The products of one token with a model's matrices. Each kernel also does the small steps before and after its product. */
final class Linear {
    private Linear() {}

    @Kernel
    static <F extends FloatLike<F>> void embed(WorkItem it, FloatLikeArray<F> embedding, int token, FloatArray x) {
        x.set(it.x(), embedding.get((long) token * it.sizeX() + it.x()));
    }

    /**
     * Finds a token's queries, keys and values, turns each pair of the first two by an angle that grows with the position,
     * and adds the last two to the cache.
     *
     * @param rotations a cosine and a sine, for each position and each pair of a head
     */
    @Kernel(groupSize = Band.GROUP)
    static <F extends FloatLike<F>> void attentionIn(
            GroupItem it,
            FloatLikeArray<F> matrix,
            FloatArray x,
            FloatArray gain,
            FloatView2 rotations,
            IntArray position,
            FloatArray queries,
            Cache<F> cache) {
        int at = position.get(0);
        int keys = (int) queries.length();
        int values = keys + cache.heads() * cache.headWidth();
        Float8 band = Band.of(it, matrix, values + (values - keys), x, gain).rows();
        int own = it.localIndex();
        if (own >= Band.HEIGHT) {
            return;
        }
        int row = it.groupX() * Band.HEIGHT + own;
        if (row >= values) {
            cache.values().set(cache.index(at, row - values), band.get(own));
            return;
        }
        int pair = row % cache.headWidth() / 2 * 2;
        float partner = own % 2 == 0 ? -band.get(own + 1) : band.get(own - 1);
        float turned = band.get(own) * rotations.get(at, pair) + partner * rotations.get(at, pair + 1);
        if (row >= keys) {
            cache.keys().set(cache.index(at, row - keys), turned);
        } else {
            queries.set(row, turned);
        }
    }

    /** The first half of a feed-forward network, with SwiGLU. */
    @Kernel(groupSize = Band.GROUP)
    static <F extends FloatLike<F>> void feedIn(
            GroupItem it, FloatLikeArray<F> matrix, FloatArray x, FloatArray gain, FloatArray hidden) {
        Float8 band = Band.of(it, matrix, 2 * (int) hidden.length(), x, gain).rows();
        int own = it.localIndex();
        if (own < Band.HEIGHT / 2) {
            float gate = band.get(2 * own);
            int row = it.groupX() * (Band.HEIGHT / 2) + own;
            hidden.set(row, gate / (1 + FloatMath.exp(-gate)) * band.get(2 * own + 1));
        }
    }

    /** Adds the result of an attention or a feed-forward network to the token. */
    @Kernel(groupSize = Band.GROUP)
    static <F extends FloatLike<F>> void addProduct(
            GroupItem it, FloatLikeArray<F> matrix, FloatArray input, FloatArray x) {
        Float8 band = Band.of(it, matrix, (int) x.length(), input, null).rows();
        if (it.localIndex() < Band.HEIGHT) {
            int row = it.groupX() * Band.HEIGHT + it.localIndex();
            x.set(row, x.get(row) + band.get(it.localIndex()));
        }
    }

    @Kernel(groupSize = Band.GROUP)
    static <F extends FloatLike<F>> void classify(
            GroupItem it, FloatLikeArray<F> matrix, FloatArray x, FloatArray gain, FloatArray logits) {
        Float8 band = Band.of(it, matrix, (int) logits.length(), x, gain).rows();
        int row = it.groupX() * Band.HEIGHT + it.localIndex();
        if (it.localIndex() < Band.HEIGHT && row < logits.length()) {
            logits.set(row, band.get(it.localIndex()));
        }
    }
}
