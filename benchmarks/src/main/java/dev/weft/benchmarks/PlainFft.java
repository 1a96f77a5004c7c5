package dev.weft.benchmarks;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Fourier transforms in plain Java and doubles, by splitting off one prime factor at a time. They are to check results. */
final class PlainFft {
    private final int length;
    private final double[] cosines;
    private final double[] sines;

    private PlainFft(int length, int sign) {
        this.length = length;
        cosines = new double[length];
        sines = new double[length];
        Arrays.setAll(cosines, i -> Math.cos(2 * Math.PI * i / length));
        Arrays.setAll(sines, i -> sign * Math.sin(2 * Math.PI * i / length));
    }

    /** Transforms the last axes of pairs of real and imaginary parts in place, unscaled. Forward, the sign is -1. */
    static void transform(double[] data, int sign, int... lengths) {
        int stride = 1;
        for (int axis = lengths.length - 1; axis >= 0; axis--) {
            new PlainFft(lengths[axis], sign).along(data, stride);
            stride *= lengths[axis];
        }
    }

    private void along(double[] data, int stride) {
        IntStream.range(0, data.length / 2 / length).parallel().forEach(line -> {
            int first = line / stride * stride * length + line % stride;
            double[] spectrum = spectrum(data, first, stride, length);
            for (int k = 0; k < length; k++) {
                System.arraycopy(spectrum, 2 * k, data, 2 * (first + k * stride), 2);
            }
        });
    }

    private double[] spectrum(double[] data, int first, int stride, int count) {
        if (count == 1) {
            return new double[] {data[2 * first], data[2 * first + 1]};
        }
        int factor = 2;
        while (count % factor != 0) {
            factor++;
        }
        int shorter = count / factor;
        double[] whole = new double[2 * count];
        for (int phase = 0; phase < factor; phase++) {
            double[] part = spectrum(data, first + phase * stride, stride * factor, shorter);
            for (int k = 0; k < count; k++) {
                int root = phase * k % count * (length / count);
                int from = 2 * (k % shorter);
                whole[2 * k] += part[from] * cosines[root] - part[from + 1] * sines[root];
                whole[2 * k + 1] += part[from] * sines[root] + part[from + 1] * cosines[root];
            }
        }
        return whole;
    }
}
