package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;
import static java.lang.Float.float16ToFloat;
import static java.lang.Float.floatToFloat16;

import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.HalfView3;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.SubGroup;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;

/** A transformer's attention heads. */
final class Attention {
    private static final int HEAD = 128;
    private static final int CONTEXT = 1024;
    private static final float SCALE = (float) (1 / Math.sqrt(HEAD));

    private Attention() {}

    /** Rotary position embedding: turns each pair of a head's elements by an angle that grows with the position. */
    @Kernel
    static void rotary(WorkItem it, IntArray positions, FloatArray frequencies, HalfView3 x, HalfView3 y) {
        int token = it.z();
        int head = it.y();
        int pair = it.x();
        float angle = positions.get(token) * frequencies.get(pair);
        float cos = FloatMath.cos(angle);
        float sin = FloatMath.sin(angle);
        float a = x.get(token, head, pair);
        float b = x.get(token, head, pair + HEAD / 2);
        y.set(token, head, pair, a * cos - b * sin);
        y.set(token, head, pair + HEAD / 2, a * sin + b * cos);
    }

    static Case rotary(Sizes sizes) {
        int tokens = sizes.pick(3, 1024, 18_432);
        int heads = sizes.pick(5, 32, 32);
        int[] positions = RandomData.ints(1, tokens, 0, CONTEXT);
        float[] frequencies = new float[HEAD / 2];
        for (int pair = 0; pair < HEAD / 2; pair++) {
            frequencies[pair] = (float) Math.pow(10_000, -2.0 * pair / HEAD);
        }
        short[] x = RandomData.halves(2, tokens * heads * HEAD);
        short[] y = new short[x.length];
        return new Case(
                        Grid.items(HEAD / 2, heads, tokens),
                        in(positions),
                        in(frequencies),
                        in(x).view(tokens, heads, HEAD),
                        out(y).view(tokens, heads, HEAD))
                .within(1e-3)
                .inJava(tokens * heads, row -> {
                    for (int pair = 0; pair < HEAD / 2; pair++) {
                        float angle = positions[row / heads] * frequencies[pair];
                        float cos = (float) Math.cos(angle);
                        float sin = (float) Math.sin(angle);
                        int i = row * HEAD + pair;
                        y[i] = floatToFloat16(float16ToFloat(x[i]) * cos - float16ToFloat(x[i + HEAD / 2]) * sin);
                        y[i + HEAD / 2] =
                                floatToFloat16(float16ToFloat(x[i]) * sin + float16ToFloat(x[i + HEAD / 2]) * cos);
                    }
                });
    }

    /** One new token attends to a cache: a group for each head, and a sub-group for each key. */
    @Kernel(groupSize = HEAD)
    static void attention(
            GroupItem it, IntArray lengths, FloatView2 queries, HalfView3 keys, HalfView3 values, FloatView2 result) {
        FloatArray scores = it.localFloats(CONTEXT);
        SubGroup lanes = it.subGroup();
        int head = it.groupX();
        int length = lengths.get(head);
        float largest = Float.NEGATIVE_INFINITY;
        for (int t = lanes.index(); t < length; t += lanes.count()) {
            float dot = 0;
            for (int d = lanes.lane(); d < HEAD; d += lanes.size()) {
                dot += queries.get(head, d) * keys.get(head, t, d);
            }
            float score = lanes.reduceFloat(dot, Float::sum) * SCALE;
            largest = Math.max(largest, score);
            if (lanes.lane() == 0) {
                scores.set(t, score);
            }
        }
        largest = it.reduceFloat(largest, Math::max);
        it.barrier();
        float total = 0;
        for (int t = it.localIndex(); t < length; t += HEAD) {
            scores.set(t, FloatMath.exp(scores.get(t) - largest));
            total += scores.get(t);
        }
        total = it.reduceFloat(total, Float::sum);
        it.barrier();
        float sum = 0;
        for (int t = 0; t < length; t++) {
            sum += scores.get(t) * values.get(head, t, it.localIndex());
        }
        result.set(head, it.localIndex(), sum / total);
    }

    static Case attention(Sizes sizes) {
        int heads = sizes.pick(2, 64, 768);
        int context = sizes.pick(40, CONTEXT, CONTEXT);
        int[] lengths = RandomData.ints(1, heads, context / 2, context + 1);
        float[] queries = RandomData.floats(2, heads * HEAD, -4, 4);
        short[] keys = RandomData.halves(3, heads * context * HEAD);
        short[] values = RandomData.halves(4, keys.length);
        float[] result = new float[heads * HEAD];
        return new Case(
                        Grid.groups(heads),
                        in(lengths),
                        in(queries).view(heads, HEAD),
                        in(keys).view(heads, context, HEAD),
                        in(values).view(heads, context, HEAD),
                        out(result).view(heads, HEAD))
                .twinAlsoTakes(context)
                .within(1e-5)
                .inJava(heads, head -> {
                    float[] scores = new float[lengths[head]];
                    float largest = Float.NEGATIVE_INFINITY;
                    for (int t = 0; t < scores.length; t++) {
                        float dot = 0;
                        for (int d = 0; d < HEAD; d++) {
                            dot += queries[head * HEAD + d] * float16ToFloat(keys[(head * context + t) * HEAD + d]);
                        }
                        scores[t] = dot * SCALE;
                        largest = Math.max(largest, scores[t]);
                    }
                    float[] sums = new float[HEAD];
                    double total = 0;
                    for (int t = 0; t < scores.length; t++) {
                        float weight = (float) Math.exp(scores[t] - largest);
                        total += weight;
                        for (int d = 0; d < HEAD; d++) {
                            sums[d] += weight * float16ToFloat(values[(head * context + t) * HEAD + d]);
                        }
                    }
                    for (int d = 0; d < HEAD; d++) {
                        result[head * HEAD + d] = sums[d] / (float) total;
                    }
                });
    }
}
