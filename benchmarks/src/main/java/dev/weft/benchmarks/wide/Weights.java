package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;
import static java.lang.Float.float16ToFloat;

import dev.weft.ByteArray;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.Kernel;
import dev.weft.SubGroup;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;

/** A model's weights in few bits, with a sub-group for each row. */
final class Weights {
    private static final int BYTES_PER_SCALE = 16;

    private Weights() {}

    private static long firstRow(GroupItem it) {
        return it.groupIndex() * it.subGroup().count() + it.subGroup().index();
    }

    private static long rowStep(GroupItem it) {
        return it.groupCount() * it.subGroup().count();
    }

    @Kernel(groupSize = 256)
    static void halfGemv(GroupItem it, int width, HalfArray weights, FloatArray x, FloatArray y) {
        SubGroup lanes = it.subGroup();
        for (long row = firstRow(it); row < y.length(); row += rowStep(it)) {
            float sum = 0;
            for (int i = lanes.lane(); i < width; i += lanes.size()) {
                sum += weights.get(row * width + i) * x.get(i);
            }
            sum = lanes.reduceFloat(sum, Float::sum);
            if (lanes.lane() == 0) {
                y.set(row, sum);
            }
        }
    }

    static Case halfGemv(Sizes sizes) {
        int rows = sizes.pick(11, 2048, 36_864);
        int width = sizes.pick(100, 4096, 4096);
        short[] weights = RandomData.halves(1, rows * width);
        float[] x = RandomData.floats(2, width);
        float[] y = new float[rows];
        return new Case(Grid.warps(rows), width, in(weights), in(x), out(y))
                .within(1e-5)
                .inJava(rows, row -> {
                    float sum = 0;
                    for (int i = 0; i < width; i++) {
                        sum += float16ToFloat(weights[row * width + i]) * x[i];
                    }
                    y[row] = sum;
                });
    }

    /** Two weights to a byte, and a scale for each 32. */
    @Kernel(groupSize = 256)
    static void int4Gemv(GroupItem it, int rowBytes, ByteArray weights, HalfArray scales, FloatArray x, FloatArray y) {
        SubGroup lanes = it.subGroup();
        for (long row = firstRow(it); row < y.length(); row += rowStep(it)) {
            float sum = 0;
            for (int i = lanes.lane(); i < rowBytes; i += lanes.size()) {
                long at = row * rowBytes + i;
                sum += scales.get(at / BYTES_PER_SCALE) * dotOfPair(weights.get(at), x.get(2L * i), x.get(2L * i + 1));
            }
            float total = lanes.reduceFloat(sum, Float::sum);
            if (lanes.lane() == 0) {
                y.set(row, total);
            }
        }
    }

    private static float dotOfPair(byte pair, float first, float second) {
        return ((pair & 15) - 8) * first + (((pair >> 4) & 15) - 8) * second;
    }

    static Case int4Gemv(Sizes sizes) {
        int rows = sizes.pick(11, 2048, 65_536);
        int rowBytes = sizes.pick(80, 2048, 2048);
        byte[] weights = RandomData.bytes(1, rows * rowBytes, 0, 256);
        short[] scales = RandomData.halves(2, weights.length / BYTES_PER_SCALE);
        float[] x = RandomData.floats(3, 2 * rowBytes);
        float[] y = new float[rows];
        return new Case(Grid.warps(rows), rowBytes, in(weights), in(scales), in(x), out(y))
                .within(1e-5)
                .inJava(rows, row -> {
                    float sum = 0;
                    for (int i = 0; i < rowBytes; i++) {
                        int at = row * rowBytes + i;
                        sum += float16ToFloat(scales[at / BYTES_PER_SCALE])
                                * dotOfPair(weights[at], x[2 * i], x[2 * i + 1]);
                    }
                    y[row] = sum;
                });
    }

    /** Scales each row so that its largest magnitude is 127, and rounds it to bytes. */
    @Kernel(groupSize = 256)
    static void quantize(GroupItem it, int width, FloatArray x, ByteArray quants, FloatArray scales) {
        SubGroup lanes = it.subGroup();
        for (long row = firstRow(it); row < scales.length(); row += rowStep(it)) {
            float largest = 0;
            for (int i = lanes.lane(); i < width; i += lanes.size()) {
                largest = Math.max(largest, Math.abs(x.get(row * width + i)));
            }
            float scale = lanes.reduceFloat(largest, Math::max) / 127;
            for (int i = lanes.lane(); i < width; i += lanes.size()) {
                quants.set(row * width + i, (byte) Math.rint(x.get(row * width + i) / scale));
            }
            if (lanes.lane() == 0) {
                scales.set(row, scale);
            }
        }
    }

    static Case quantize(Sizes sizes) {
        int rows = sizes.pick(11, 1 << 14, 1 << 18);
        int width = sizes.pick(100, 256, 256);
        float[] x = RandomData.floats(1, rows * width);
        byte[] quants = new byte[x.length];
        float[] scales = new float[rows];
        return new Case(Grid.warps(rows), width, in(x), out(quants), out(scales))
                .withOutliers(1e-4)
                .inJava(rows, row -> {
                    float largest = 0;
                    for (int i = row * width; i < (row + 1) * width; i++) {
                        largest = Math.max(largest, Math.abs(x[i]));
                    }
                    scales[row] = largest / 127;
                    for (int i = row * width; i < (row + 1) * width; i++) {
                        quants[i] = (byte) Math.rint(x[i] / scales[row]);
                    }
                });
    }
}
