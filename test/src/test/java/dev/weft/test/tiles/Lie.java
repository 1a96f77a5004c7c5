package dev.weft.test.tiles;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.ByteArray;
import dev.weft.ByteView2;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.HalfArray;
import dev.weft.HalfView2;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.NumView2;
import java.util.SplittableRandom;

/** The ways that a matrix may lie in an array. Each sends a load or a store down another path. */
enum Lie {
    /** Rows that start on 16 bytes, and may end anywhere. */
    PADDED_ROWS,
    PADDED_COLUMNS,
    DENSE,
    /** Padded, but from an odd address. */
    SHIFTED,
    /** Every other element, from the last to the first. */
    BACKWARDS;

    private static final int PAD = 16;

    int length(int rows, int columns) {
        return switch (this) {
            case PADDED_ROWS, SHIFTED -> rows * padded(columns);
            case PADDED_COLUMNS -> columns * padded(rows);
            case DENSE -> rows * columns;
            case BACKWARDS -> 2 * rows * columns;
        };
    }

    private static int padded(int side) {
        return (side / PAD + 1) * PAD;
    }

    <N extends Num<N>> NumView2<N> of(NumArray<N> array, int rows, int columns) {
        return switch (this) {
            case PADDED_ROWS -> array.view(rows, padded(columns)).slice(1, 0, columns, 1);
            case PADDED_COLUMNS -> PADDED_ROWS.of(array, columns, rows).transposed();
            case DENSE -> array.view(rows, columns);
            case SHIFTED -> array.view(rows, padded(columns)).slice(1, 1, columns + 1L, 1);
            case BACKWARDS ->
                array.view(rows, 2L * columns)
                        .slice(1, 2L * columns - 1, -1, -2)
                        .slice(0, rows - 1L, -1, -1);
        };
    }

    /** Integers from -4 to 4, whose products and sums every route gives exactly. */
    static float[] smallIntegers(long seed, int length) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextInt(-4, 5);
        }
        return values;
    }

    HalfView2 halves(Device device, long seed, int rows, int columns) {
        return (HalfView2) of(HalfArray.of(device, smallIntegers(seed, length(rows, columns))), rows, columns);
    }

    BFloat16View2 bfloat16s(Device device, long seed, int rows, int columns) {
        return (BFloat16View2) of(BFloat16Array.of(device, smallIntegers(seed, length(rows, columns))), rows, columns);
    }

    FloatView2 floats(Device device, long seed, int rows, int columns) {
        return (FloatView2) of(FloatArray.of(device, smallIntegers(seed, length(rows, columns))), rows, columns);
    }

    /** Of every value. */
    ByteView2 bytes(Device device, long seed, int rows, int columns) {
        byte[] values = new byte[length(rows, columns)];
        new SplittableRandom(seed).nextBytes(values);
        return (ByteView2) of(ByteArray.of(device, values), rows, columns);
    }

    IntView2 ints(Device device, long seed, int rows, int columns) {
        int[] values = new SplittableRandom(seed)
                .ints(length(rows, columns), -100, 100)
                .toArray();
        return (IntView2) of(IntArray.of(device, values), rows, columns);
    }
}
