package dev.weft.algorithms.internal.fft;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.IntArray;
import dev.weft.NumArray;
import dev.weft.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** The tables of a plan, which are closed together. */
final class Constants<R extends Real<R>> implements AutoCloseable {
    private static final int ROOTS_IN_A_COPY = 1 << 16;

    private final Device device;
    private final R like;
    private final List<DeviceArray> tables = new ArrayList<>();
    private final NumArray<R> none;

    Constants(Device device, R like) {
        this.device = device;
        this.like = like;
        none = zeros(0);
    }

    /** An empty table. */
    NumArray<R> none() {
        return none;
    }

    /** Room for so many complex numbers. */
    NumArray<R> zeros(long count) {
        NumArray<R> table = NumArray.allocate(device, like, 2 * count);
        tables.add(table);
        return table;
    }

    NumArray<R> roots(long count, LongFunction<Root> root) {
        NumArray<R> table = zeros(count);
        for (long first = 0; first < count; first += ROOTS_IN_A_COPY) {
            double[] parts = new double[2 * (int) Math.min(count - first, ROOTS_IN_A_COPY)];
            for (int i = 0; i < parts.length / 2; i++) {
                Root value = root.apply(first + i);
                parts[2 * i] = value.re();
                parts[2 * i + 1] = value.im();
            }
            upload(parts, table.slice(2 * first, 2 * first + parts.length));
        }
        return table;
    }

    private static void upload(double[] values, DeviceArray target) {
        if (target instanceof DoubleArray doubles) {
            doubles.copyFrom(values);
            return;
        }
        float[] rounded = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            rounded[i] = (float) values[i];
        }
        ((FloatArray) target).copyFrom(rounded);
    }

    IntArray ints(int[] values) {
        IntArray table = IntArray.of(device, values);
        tables.add(table);
        return table;
    }

    @Override
    public void close() {
        tables.forEach(DeviceArray::close);
    }
}
