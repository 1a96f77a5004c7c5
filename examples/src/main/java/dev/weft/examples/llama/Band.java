package dev.weft.examples.llama;

import dev.weft.DeviceCode;
import dev.weft.Float8;
import dev.weft.FloatArray;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;
import dev.weft.FloatMath;
import dev.weft.GroupItem;
import dev.weft.Range;
import dev.weft.Unroll;
import org.jspecify.annotations.Nullable;

/**
 * The products of a vector with the eight rows of a matrix that one group has. Its items share out the columns, so each
 * has eight wide loads in flight, and reads the vector once for them all.
 *
 * @param squares the sum of the squares of the vector
 */
@DeviceCode
record Band(Float8 rows, float squares) {
    static final int GROUP = 256;
    static final int HEIGHT = 8;

    static Range over(long rows) {
        return Range.ofGroups(Math.ceilDiv(rows, HEIGHT));
    }

    /** If there is a gain, the vector is first divided by its root mean square, and multiplied by that. */
    static <F extends FloatLike<F>> Band of(
            GroupItem it, FloatLikeArray<F> matrix, int rows, FloatArray x, @Nullable FloatArray gain) {
        int runs = (int) x.length() / Runs.LENGTH;
        float[] sums = new float[HEIGHT];
        float squares = 0;
        for (int run = it.localIndex(); run < runs; run += GROUP) {
            Float8 input = Runs.load(x, run);
            if (gain != null) {
                squares = Runs.plusDot(squares, input, input);
                input = Runs.combine(input, Runs.load(gain, run), (a, b) -> a * b);
            }
            for (@Unroll int i = 0; i < HEIGHT; i++) {
                long row = Math.min(it.groupX() * HEIGHT + i, rows - 1);
                sums[i] = Runs.plusDot(sums[i], Runs.load(matrix, row * runs + run), input);
            }
        }
        Band band = it.reduce(new Band(Float8.of(sums), squares), Band::plus);
        return gain == null ? band : band.normalized(x.length());
    }

    private Band plus(Band other) {
        return new Band(Runs.combine(rows, other.rows, Float::sum), squares + other.squares);
    }

    /** The division can wait until after the product, so it needs no pass of its own. */
    private Band normalized(long length) {
        float scale = 1 / FloatMath.sqrt(squares / length + Shape.EPSILON);
        return new Band(Runs.combine(rows, rows, (row, _) -> row * scale), squares);
    }
}
