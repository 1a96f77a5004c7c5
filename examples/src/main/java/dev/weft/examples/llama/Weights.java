package dev.weft.examples.llama;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.FloatArray;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A model on a device. Matrices are row-major, and the hidden width is padded with zeros to whole runs.
 *
 * @param <F> how the matrices are stored
 */
final class Weights<F extends FloatLike<F>> implements AutoCloseable {
    private static final int FLOATS_PER_COPY = 1 << 22;

    /**
     * Matrices that multiply the same vector are joined, so that one kernel reads them.
     *
     * @param attentionIn the rows of the queries, then of the keys, then of the values
     * @param feedIn the rows of the gate and of the up-projection, in turn
     */
    record Layer<F extends FloatLike<F>>(
            FloatArray attentionGain,
            FloatLikeArray<F> attentionIn,
            FloatLikeArray<F> attentionOut,
            FloatArray feedGain,
            FloatLikeArray<F> feedIn,
            FloatLikeArray<F> feedOut) {}

    final int paddedHidden;
    final FloatLikeArray<F> embedding;
    final List<Layer<F>> layers;
    final FloatArray finalGain;
    final FloatLikeArray<F> classifier;

    private final Device device;
    private final F like;
    private final Checkpoint checkpoint;
    private final List<DeviceArray> arrays = new ArrayList<>();

    Weights(Device device, F like, Checkpoint checkpoint) {
        this.device = device;
        this.like = like;
        this.checkpoint = checkpoint;
        Shape shape = checkpoint.shape();
        paddedHidden = Math.ceilDiv(shape.hidden(), Runs.LENGTH) * Runs.LENGTH;
        embedding = matrix(Tensor.EMBEDDING, 0, shape.width());
        layers = IntStream.range(0, shape.layers()).mapToObj(this::layer).toList();
        finalGain = gain(Tensor.FINAL_GAIN, 0);
        classifier = shape.tied() ? embedding : matrix(Tensor.CLASSIFIER, 0, shape.width());
    }

    private Layer<F> layer(int layer) {
        Shape shape = checkpoint.shape();
        int keys = shape.width();
        int values = keys + shape.keyWidth();
        IntFunction<float[]> attentionIn = row -> row < keys
                ? checkpoint.row(Tensor.QUERY, layer, row)
                : row < values
                        ? checkpoint.row(Tensor.KEY, layer, row - keys)
                        : checkpoint.row(Tensor.VALUE, layer, row - values);
        IntFunction<float[]> feedIn = row -> row / 2 < shape.hidden()
                ? checkpoint.row(row % 2 == 0 ? Tensor.GATE : Tensor.UP, layer, row / 2)
                : new float[0];
        return new Layer<>(
                gain(Tensor.ATTENTION_GAIN, layer),
                upload(values + shape.keyWidth(), shape.width(), attentionIn),
                matrix(Tensor.ATTENTION_OUT, layer, shape.width()),
                gain(Tensor.FEED_GAIN, layer),
                upload(2 * paddedHidden, shape.width(), feedIn),
                matrix(Tensor.DOWN, layer, paddedHidden));
    }

    private FloatArray gain(Tensor tensor, int layer) {
        FloatArray gain = FloatArray.of(device, checkpoint.row(tensor, layer, 0));
        arrays.add(gain);
        return gain;
    }

    private FloatLikeArray<F> matrix(Tensor tensor, int layer, int columns) {
        return upload(tensor.rows(checkpoint.shape()), columns, row -> checkpoint.row(tensor, layer, row));
    }

    /** In blocks of rows, so that the heap need not hold a whole matrix. */
    private FloatLikeArray<F> upload(int rows, int columns, IntFunction<float[]> source) {
        FloatLikeArray<F> matrix = FloatLikeArray.allocate(device, like, (long) rows * columns);
        arrays.add(matrix);
        int height = Math.ceilDiv(FLOATS_PER_COPY, columns);
        for (int top = 0; top < rows; top += height) {
            float[] block = new float[Math.min(height, rows - top) * columns];
            for (int i = 0; i < block.length / columns; i++) {
                float[] row = source.apply(top + i);
                System.arraycopy(row, 0, block, i * columns, row.length);
            }
            long from = (long) top * columns;
            matrix.slice(from, from + block.length).copyFrom(block);
        }
        return matrix;
    }

    @Override
    public void close() {
        arrays.forEach(DeviceArray::close);
    }
}
