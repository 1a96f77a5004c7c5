package dev.weft.examples;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;

/** A layer of a neural network on a CUDA device. cuBLAS multiplies between two kernels, with no copy and no wait. */
final class DenseLayer {
    private DenseLayer() {}

    @Kernel
    static void center(WorkItem it, float mean, FloatArray x) {
        x.set(it.index(), x.get(it.index()) - mean);
    }

    @Kernel
    static void rectify(WorkItem it, FloatArray y) {
        y.set(it.index(), Math.max(y.get(it.index()), 0f));
    }

    /** Returns {@code max((inputs - mean) weights, 0)}, for m by k inputs and k by n weights. */
    static float[] run(Device device, float[] inputs, float mean, float[] weights, int m, int n, int k) {
        try (CommandQueue queue = device.newQueue();
                Cublas cublas = new Cublas(queue);
                FloatArray x = FloatArray.of(device, inputs);
                FloatArray w = FloatArray.of(device, weights);
                FloatArray y = FloatArray.allocate(device, (long) m * n)) {
            DenseLayerKernels.center(queue, Range.of(x.length()), mean, x);
            cublas.multiply(x, w, y, m, n, k);
            DenseLayerKernels.rectify(queue, Range.of(y.length()), y);
            return y.toArray();
        }
    }
}
