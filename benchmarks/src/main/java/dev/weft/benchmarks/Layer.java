package dev.weft.benchmarks;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.Device;

/** The shape and inputs of {@code y = x wᵀ}. The weights have a row for each output, as a model's do. */
record Layer(int tokens, int outputs, int inputs) {
    /** The rows that share one pass over the weights, which are too large for a cache. */
    private static final int BAND = 16;

    /** Tiny layers are ragged, and their rows still start on 16 bytes. */
    Layer at(Sizes sizes) {
        int shrink = sizes.pick(60, 8, 1);
        return new Layer(
                Math.ceilDiv(tokens, shrink), Math.ceilDiv(outputs, shrink), 8 * Math.ceilDiv(inputs, 8 * shrink));
    }

    float[] x() {
        return RandomData.roundedToBFloat16(60, tokens * inputs, 1);
    }

    /** Scaled so that the results are about 1. */
    float[] weights() {
        return RandomData.roundedToBFloat16(61, outputs * inputs, 3 / (float) Math.sqrt(inputs));
    }

    BFloat16View2 x(Device device) {
        return BFloat16Array.of(device, x()).view(tokens, inputs);
    }

    BFloat16View2 weights(Device device) {
        return BFloat16Array.of(device, weights()).view(outputs, inputs);
    }

    BFloat16View2 y(Device device) {
        return BFloat16Array.allocate(device, (long) tokens * outputs).view(tokens, outputs);
    }

    Work work() {
        return new Work(2e-12 * tokens * outputs * inputs, "TFLOP/s");
    }

    /** In plain Java. */
    float[] product(float[] x, float[] weights) {
        float[][] byInput = new float[inputs][outputs];
        Parallel.loop(outputs, (from, to) -> {
            for (int output = from; output < to; output++) {
                for (int input = 0; input < inputs; input++) {
                    byInput[input][output] = weights[output * inputs + input];
                }
            }
        });
        float[] y = new float[tokens * outputs];
        Parallel.loop(tokens, (from, to) -> {
            for (int first = from; first < to; first += BAND) {
                float[][] sums = new float[Math.min(BAND, to - first)][outputs];
                for (int input = 0; input < inputs; input++) {
                    for (int row = 0; row < sums.length; row++) {
                        addMultiple(sums[row], x[(first + row) * inputs + input], byInput[input], 0, outputs);
                    }
                }
                for (int row = 0; row < sums.length; row++) {
                    System.arraycopy(sums[row], 0, y, (first + row) * outputs, outputs);
                }
            }
        });
        return y;
    }

    /** The JIT makes vectors of this, since both arrays have the same index. */
    static void addMultiple(float[] sums, float factor, float[] values, int from, int to) {
        for (int i = from; i < to; i++) {
            sums[i] += factor * values[i];
        }
    }

    String shape() {
        return tokens + " × " + inputs + " by " + inputs + " × " + outputs;
    }
}
