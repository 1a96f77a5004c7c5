package dev.weft.algorithms.internal.matmul;

import dev.weft.DeviceCode;
import dev.weft.Double2;
import dev.weft.DoubleArray;
import dev.weft.F32;
import dev.weft.Float4;
import dev.weft.FloatArray;
import dev.weft.NumArray;
import dev.weft.Real;

/** An array of reals, accessed 16 bytes at a time. Those are the elements of a private array from {@code at} on. */
@DeviceCode
record Vectors<R extends Real<R>>(NumArray<R> array) {
    int lanes() {
        return 16 / array.zero().bytes();
    }

    void get(long index, R[] values, int at) {
        R like = array.zero();
        if (like instanceof F32) {
            Float4 vector = ((FloatArray) array).getFloat4(index);
            values[at] = like.valueOf(vector.x());
            values[at + 1] = like.valueOf(vector.y());
            values[at + 2] = like.valueOf(vector.z());
            values[at + 3] = like.valueOf(vector.w());
        } else {
            Double2 vector = ((DoubleArray) array).getDouble2(index);
            values[at] = like.valueOf(vector.x());
            values[at + 1] = like.valueOf(vector.y());
        }
    }

    void set(long index, R[] values, int at) {
        if (array.zero() instanceof F32) {
            Float4 vector = new Float4(
                    values[at].floatValue(),
                    values[at + 1].floatValue(),
                    values[at + 2].floatValue(),
                    values[at + 3].floatValue());
            ((FloatArray) array).setFloat4(index, vector);
        } else {
            ((DoubleArray) array)
                    .setDouble2(index, new Double2(values[at].doubleValue(), values[at + 1].doubleValue()));
        }
    }
}
