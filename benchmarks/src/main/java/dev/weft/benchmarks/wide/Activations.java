package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.BFloat16Array;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import dev.weft.benchmarks.Element;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;

/** The activations of a transformer's feed-forward layer. */
final class Activations {
    private Activations() {}

    /** Adds a bias, and applies the tanh form of GELU. */
    @Kernel
    static void gelu(WorkItem it, FloatArray x, FloatArray bias, FloatArray y) {
        float v = x.get(it.index()) + bias.get(it.x());
        y.set(it.index(), 0.5f * v * (1 + FloatMath.tanh(0.7978846f * (v + 0.044715f * v * v * v))));
    }

    /** The hardware's tanh, which fast arithmetic may use, has only 11 bits. */
    static Case gelu(Sizes sizes) {
        int rows = sizes.pick(5, 512, 9216);
        int width = sizes.pick(100, 4096, 4096);
        float[] x = RandomData.floats(1, rows * width, -3, 3);
        float[] bias = RandomData.floats(2, width);
        float[] y = new float[x.length];
        return new Case(Grid.items(width, rows), in(x), in(bias), out(y))
                .within(1e-5)
                .looselyWithin(5e-4)
                .inJava(rows, row -> {
                    for (int i = 0; i < width; i++) {
                        float v = x[row * width + i] + bias[i];
                        y[row * width + i] =
                                0.5f * v * (1 + (float) Math.tanh(0.7978846f * (v + 0.044715f * v * v * v)));
                    }
                });
    }

    @Kernel
    static void swiglu(WorkItem it, BFloat16Array gate, BFloat16Array up, BFloat16Array y) {
        long i = it.index();
        float g = gate.get(i);
        y.set(i, g / (1 + FloatMath.exp(-g)) * up.get(i));
    }

    static Case swiglu(Sizes sizes) {
        int n = sizes.pick(1001, 1 << 22, 4608 * 11_008);
        short[] gate = RandomData.bfloat16s(1, n);
        short[] up = RandomData.bfloat16s(2, n);
        short[] y = new short[n];
        return new Case(Grid.items(n), in(gate).bfloat16s(), in(up).bfloat16s(), out(y).bfloat16s())
                .within(8e-3)
                .inJava(n, (from, to) -> {
                    for (int i = from; i < to; i++) {
                        float g = Element.fromBFloat16(gate[i]);
                        y[i] = Element.toBFloat16(g / (1 + (float) Math.exp(-g)) * Element.fromBFloat16(up[i]));
                    }
                });
    }
}
