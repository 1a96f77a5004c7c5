package dev.weft.examples.llama;

import dev.weft.Float8;
import dev.weft.FloatArray;
import dev.weft.FloatLike;
import dev.weft.FloatMath;
import dev.weft.FloatView2;
import dev.weft.FloatView3;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Unroll;
import dev.weft.WorkItem;

/**
 * One token's attention to the text so far. A group for each head would leave most of a GPU idle, so the text is cut into
 * stretches, each with a softmax of its own, and a second kernel joins them.
 */
final class Attention {
    /** Also the positions in a stretch. */
    static final int GROUP = 256;

    private Attention() {}

    /**
     * What each head finds in each stretch.
     *
     * @param peaks the greatest score, which the weights are relative to
     * @param totals the sum of the weights
     * @param sums the weighted sum of the values
     */
    record Stretches(FloatView2 peaks, FloatView2 totals, FloatView3 sums) {}

    /** A group for each stretch along x, and each head along y. */
    @Kernel(groupSize = GROUP)
    static <F extends FloatLike<F>> void attend(
            GroupItem it, FloatArray queries, Cache<F> cache, int headsPerKey, IntArray position, Stretches out) {
        FloatArray weights = it.localFloats(GROUP);
        FloatArray shares = it.localFloats(GROUP * Runs.LENGTH);
        int stretch = it.groupX();
        int head = it.groupY();
        int count = Math.min(position.get(0) + 1 - stretch * GROUP, GROUP);
        if (count <= 0) {
            return;
        }
        int own = it.localIndex();
        int runs = cache.runsPerHead();
        long first = cache.firstRun(head / headsPerKey, stretch * GROUP);

        float score = Float.NEGATIVE_INFINITY;
        if (own < count) {
            float dot = 0;
            for (int run = 0; run < runs; run++) {
                Float8 key = Runs.load(cache.keys(), first + (long) own * runs + run);
                dot = Runs.plusDot(dot, key, Runs.load(queries, (long) head * runs + run));
            }
            score = dot / FloatMath.sqrt(cache.headWidth());
        }
        float peak = it.reduceFloat(score, Math::max);
        float weight = FloatMath.exp(score - peak);
        weights.set(own, weight);
        float total = it.reduceFloat(weight, Float::sum);
        it.barrier();

        // The items form teams, which take the positions in turn. An item has one run of its team's values.
        int teams = GROUP / runs;
        float[] share = new float[Runs.LENGTH];
        for (int at = own / runs; at < count; at += teams) {
            Float8 value = Runs.load(cache.values(), first + (long) at * runs + own % runs);
            for (@Unroll int i = 0; i < Runs.LENGTH; i++) {
                share[i] = Math.fma(weights.get(at), value.get(i), share[i]);
            }
        }
        for (@Unroll int i = 0; i < Runs.LENGTH; i++) {
            shares.set((long) own * Runs.LENGTH + i, share[i]);
        }
        it.barrier();

        if (own < cache.headWidth()) {
            float sum = 0;
            for (int team = 0; team < teams; team++) {
                sum += shares.get((long) team * cache.headWidth() + own);
            }
            out.sums().set(head, stretch, own, sum);
        }
        if (own == 0) {
            out.peaks().set(head, stretch, peak);
            out.totals().set(head, stretch, total);
        }
    }

    /** Over the heads' width and the heads. */
    @Kernel
    static void join(WorkItem it, Stretches found, IntArray position, FloatView2 out) {
        int head = it.y();
        int stretches = position.get(0) / GROUP + 1;
        float peak = Float.NEGATIVE_INFINITY;
        for (int stretch = 0; stretch < stretches; stretch++) {
            peak = Math.max(peak, found.peaks().get(head, stretch));
        }
        float total = 0;
        float sum = 0;
        for (int stretch = 0; stretch < stretches; stretch++) {
            float scale = FloatMath.exp(found.peaks().get(head, stretch) - peak);
            total += scale * found.totals().get(head, stretch);
            sum += scale * found.sums().get(head, stretch, it.x());
        }
        out.set(head, it.x(), sum / total);
    }
}
