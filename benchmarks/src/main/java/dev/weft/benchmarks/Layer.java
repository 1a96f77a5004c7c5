package dev.weft.benchmarks;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.Device;
import java.util.stream.IntStream;

/** The shape and inputs of {@code y = x wᵀ}. The weights have a row for each output, as a model's do. */
record Layer(int tokens, int outputs, int inputs) {
    /** The rows that share one pass over the weights, which are too large for a cache. */
    private static final int BAND = 8;

    private static final int STRIP = 1024;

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

    /** In plain Java, a strip of outputs at a time, so that their weights stay in a cache. */
    float[] product(float[] x, float[] weights) {
        float[] y = new float[tokens * outputs];
        IntStream.range(0, Math.ceilDiv(outputs, STRIP)).parallel().forEach(strip -> {
            int first = strip * STRIP;
            int width = Math.min(STRIP, outputs - first);
            float[][] byInput = new float[inputs][width];
            for (int output = 0; output < width; output++) {
                for (int input = 0; input < inputs; input++) {
                    byInput[input][output] = weights[(first + output) * inputs + input];
                }
            }
            for (int top = 0; top < tokens; top += BAND) {
                float[][] sums = new float[Math.min(BAND, tokens - top)][width];
                for (int input = 0; input < inputs; input += 4) {
                    for (int row = 0; row < sums.length; row++) {
                        addFour(sums[row], x, (top + row) * inputs + input, byInput, input);
                    }
                }
                for (int row = 0; row < sums.length; row++) {
                    System.arraycopy(sums[row], 0, y, (top + row) * outputs + first, width);
                }
            }
        });
        return y;
    }

    /** With one input at a time, storing the sums would take most of the time. */
    private static void addFour(float[] sums, float[] x, int at, float[][] rows, int first) {
        float a = x[at];
        float b = x[at + 1];
        float c = x[at + 2];
        float d = x[at + 3];
        float[] as = rows[first];
        float[] bs = rows[first + 1];
        float[] cs = rows[first + 2];
        float[] ds = rows[first + 3];
        for (int i = 0; i < sums.length; i++) {
            sums[i] += a * as[i] + b * bs[i] + c * cs[i] + d * ds[i];
        }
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
