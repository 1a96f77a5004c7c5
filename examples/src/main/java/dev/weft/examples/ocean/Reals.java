package dev.weft.examples.ocean;

import dev.weft.DoubleArray;
import dev.weft.DoubleView4;
import dev.weft.FloatArray;
import dev.weft.FloatView4;
import dev.weft.NumArray;
import dev.weft.NumView4;
import dev.weft.Real;
import java.util.Arrays;

/** Copies between the host's doubles and a device's numbers of either precision. */
final class Reals {
    private Reals() {}

    static <R extends Real<R>> void write(double[] values, NumArray<R> array) {
        if (array instanceof DoubleArray doubles) {
            doubles.copyFrom(values);
            return;
        }
        float[] rounded = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            rounded[i] = (float) values[i];
        }
        ((FloatArray) array).copyFrom(rounded);
    }

    static <R extends Real<R>> double[] read(NumView4<R> view) {
        if (view instanceof DoubleView4 doubles) {
            return doubles.toArray();
        }
        float[] floats = ((FloatView4) view).toArray();
        double[] values = new double[floats.length];
        Arrays.setAll(values, i -> floats[i]);
        return values;
    }
}
