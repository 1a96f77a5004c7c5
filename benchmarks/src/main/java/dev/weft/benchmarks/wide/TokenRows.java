package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;
import static java.lang.Float.float16ToFloat;
import static java.lang.Float.floatToFloat16;

import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;

/** Reductions over each token's row, with a group for each. */
final class TokenRows {
    private static final float EPSILON = 1e-5f;

    private TokenRows() {}

    @Kernel(groupSize = 256)
    static void rmsNorm(GroupItem it, int width, HalfArray x, HalfArray gains, HalfArray y) {
        long row = it.groupIndex() * width;
        float squares = 0;
        for (int i = it.localIndex(); i < width; i += it.groupSize()) {
            float value = x.get(row + i);
            squares += value * value;
        }
        float scale = FloatMath.rsqrt(it.reduceFloat(squares, Float::sum) / width + EPSILON);
        for (int i = it.localIndex(); i < width; i += it.groupSize()) {
            y.set(row + i, x.get(row + i) * scale * gains.get(i));
        }
    }

    static Case rmsNorm(Sizes sizes) {
        int rows = sizes.pick(3, 1024, 18_432);
        int width = sizes.pick(600, 4096, 4096);
        short[] x = RandomData.halves(1, rows * width);
        short[] gains = RandomData.halves(2, width);
        short[] y = new short[x.length];
        return new Case(Grid.groups(rows), width, in(x), in(gains), out(y))
                .within(1e-3)
                .inJava(rows, row -> {
                    float squares = 0;
                    for (int i = row * width; i < (row + 1) * width; i++) {
                        squares += float16ToFloat(x[i]) * float16ToFloat(x[i]);
                    }
                    float scale = (float) (1 / Math.sqrt(squares / width + EPSILON));
                    for (int i = 0; i < width; i++) {
                        y[row * width + i] =
                                floatToFloat16(float16ToFloat(x[row * width + i]) * scale * float16ToFloat(gains[i]));
                    }
                });
    }

    @Kernel(groupSize = 256)
    static void softmax(GroupItem it, int width, FloatArray logits, FloatArray probabilities) {
        long start = it.groupIndex() * width;
        FloatArray x = logits.slice(start, start + width);
        FloatArray y = probabilities.slice(start, start + width);
        float largest = Float.NEGATIVE_INFINITY;
        for (int i = it.localIndex(); i < width; i += it.groupSize()) {
            largest = Math.max(largest, x.get(i));
        }
        largest = it.reduceFloat(largest, Math::max);
        float sum = 0;
        for (int i = it.localIndex(); i < width; i += it.groupSize()) {
            sum += FloatMath.exp(x.get(i) - largest);
        }
        sum = it.reduceFloat(sum, Float::sum);
        for (int i = it.localIndex(); i < width; i += it.groupSize()) {
            y.set(i, FloatMath.exp(x.get(i) - largest) / sum);
        }
    }

    static Case softmax(Sizes sizes) {
        int rows = sizes.pick(3, 1024, 9216);
        int width = sizes.pick(600, 4096, 4096);
        float[] logits = RandomData.floats(1, rows * width, -5, 5);
        float[] probabilities = new float[logits.length];
        return new Case(Grid.groups(rows), width, in(logits), out(probabilities))
                .within(1e-5)
                .inJava(rows, row -> softmax(logits, probabilities, row * width, (row + 1) * width));
    }

    private static void softmax(float[] x, float[] y, int from, int to) {
        float largest = Float.NEGATIVE_INFINITY;
        for (int i = from; i < to; i++) {
            largest = Math.max(largest, x[i]);
        }
        double sum = 0;
        for (int i = from; i < to; i++) {
            y[i] = (float) Math.exp(x[i] - largest);
            sum += y[i];
        }
        for (int i = from; i < to; i++) {
            y[i] /= (float) sum;
        }
    }

    record Choice(float logit, int token) {
        Choice or(Choice other) {
            return other.logit > logit || (other.logit == logit && other.token < token) ? other : this;
        }
    }

    /** Greedy sampling: the first token with the largest logit. */
    @Kernel(groupSize = 256)
    static void argmax(GroupItem it, int vocabulary, FloatArray logits, IntArray tokens) {
        Choice best = new Choice(Float.NEGATIVE_INFINITY, 0);
        for (int token = it.localIndex(); token < vocabulary; token += it.groupSize()) {
            best = best.or(new Choice(logits.get(it.groupIndex() * vocabulary + token), token));
        }
        best = it.reduce(best, Choice::or);
        if (it.localIndex() == 0) {
            tokens.set(it.groupIndex(), best.token());
        }
    }

    static Case argmax(Sizes sizes) {
        int rows = sizes.pick(3, 256, 2560);
        int vocabulary = sizes.pick(700, 32_000, 32_000);
        float[] logits = RandomData.floats(1, rows * vocabulary);
        int[] tokens = new int[rows];
        return new Case(Grid.groups(rows), vocabulary, in(logits), out(tokens)).inJava(rows, row -> {
            int best = row * vocabulary;
            for (int i = best + 1; i < (row + 1) * vocabulary; i++) {
                best = logits[i] > logits[best] ? i : best;
            }
            tokens[row] = best - row * vocabulary;
        });
    }
}
