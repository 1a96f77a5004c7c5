package dev.weft.examples;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;

/** The smallest kernel: {@code y = a * x + y}, one element an item. */
final class Saxpy {
    private Saxpy() {}

    /** Runs exactly once for each point of the range, so it needs no test of {@code i}. */
    @Kernel
    static void saxpy(WorkItem it, float a, FloatArray x, FloatArray y) {
        long i = it.index();
        y.set(i, a * x.get(i) + y.get(i));
    }

    static float[] run(Device device, float a, float[] x, float[] y) {
        try (FloatArray deviceX = FloatArray.of(device, x);
                FloatArray deviceY = FloatArray.of(device, y)) {
            SaxpyKernels.saxpy(device, Range.of(x.length), a, deviceX, deviceY); // returns at once
            return deviceY.toArray(); // waits for the kernel
        }
    }
}
