package dev.weft.examples.llama;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.BFloat16View3;
import dev.weft.BFloat16View4;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.FloatArray;
import dev.weft.FloatLikeArray;
import dev.weft.FloatView2;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.algorithms.Algorithms;
import java.util.List;
import java.util.stream.Stream;

/** Fills the caches of a model of bfloat16s for many tokens at once, so that each matrix is read once for them all. */
final class PromptReader implements AutoCloseable {
    /** Fewer would leave most of each tile empty. */
    static final int FEWEST_TOKENS = 16;

    static final int MOST_TOKENS = 2048;

    /** That {@link Algorithms#attention} takes. */
    private static final int WIDEST_HEAD = 128;

    private final Device device;
    private final Shape shape;
    private final Weights<?> weights;
    private final List<? extends Cache<?>> caches;
    private final FloatView2 rotations;
    private final IntArray tokens;
    private final FloatArray sums;
    private final BFloat16Array changes;

    /** What a product reads, and what a widening one writes. The steps take turns with these. */
    private final BFloat16Array inputs;

    private final BFloat16Array outputs;

    PromptReader(
            Device device, Shape shape, Weights<?> weights, List<? extends Cache<?>> caches, FloatView2 rotations) {
        this.device = device;
        this.shape = shape;
        this.weights = weights;
        this.caches = caches;
        this.rotations = rotations;
        long most = Math.min(shape.context(), MOST_TOKENS);
        tokens = IntArray.allocate(device, most);
        sums = FloatArray.allocate(device, most * shape.width());
        changes = BFloat16Array.allocate(device, most * shape.width());
        inputs = BFloat16Array.allocate(device, most * Math.max(shape.width(), weights.paddedHidden));
        outputs = BFloat16Array.allocate(device, most * Math.max(projectedWidth(), 2 * weights.paddedHidden));
    }

    static boolean suits(Shape shape, Weights<?> weights) {
        return weights.embedding instanceof BFloat16Array && shape.headWidth() <= WIDEST_HEAD;
    }

    /** Reads up to {@link #MOST_TOKENS}, of which the first has this position. */
    void read(int[] batch, int position) {
        int count = batch.length;
        int end = position + count;
        tokens.slice(0, count).copyFrom(batch);
        FloatView2 x = sums.slice(0, (long) count * shape.width()).view(count, shape.width());
        BFloat16View2 change = rows(changes, count, shape.width());
        BFloat16View2 input = rows(inputs, count, shape.width());
        BFloat16View2 hidden = rows(inputs, count, weights.paddedHidden);
        BFloat16View2 projected = rows(outputs, count, projectedWidth());
        BFloat16View2 pairs = rows(outputs, count, 2 * weights.paddedHidden);
        BatchKernels.embed(device, Range.over(x), (BFloat16Array) weights.embedding, tokens, x, change);
        for (int i = 0; i < shape.layers(); i++) {
            Weights.Layer<?> layer = weights.layers.get(i);
            BFloat16View3 keys = cached(caches.get(i).keys(), end);
            BFloat16View3 values = cached(caches.get(i).values(), end);
            BatchKernels.addAndNormalize(device, Range.ofGroups(count), x, change, layer.attentionGain(), input);
            multiply(input, layer.attentionIn(), projected);
            BatchKernels.rotate(
                    device,
                    Range.of(projectedWidth() / 2, count),
                    projected,
                    rotations.slice(0, position, end, 1),
                    keys.slice(1, position, end, 1),
                    values.slice(1, position, end, 1));
            if (i == shape.layers() - 1) {
                return; // the rest would only serve predictions that nobody asks for
            }
            Algorithms.attention(queryHeads(projected), keys.newAxis(), values.newAxis(), true, queryHeads(input));
            multiply(input, layer.attentionOut(), change);
            BatchKernels.addAndNormalize(device, Range.ofGroups(count), x, change, layer.feedGain(), input);
            multiply(input, layer.feedIn(), pairs);
            BatchKernels.gate(device, Range.over(hidden), pairs, hidden);
            multiply(hidden, layer.feedOut(), change);
        }
    }

    private int projectedWidth() {
        return shape.width() + 2 * shape.keyWidth();
    }

    private static void multiply(BFloat16View2 input, FloatLikeArray<?> matrix, BFloat16View2 output) {
        Algorithms.matmul(
                input,
                ((BFloat16Array) matrix).view(output.extent(1), input.extent(1)).transposed(),
                output);
    }

    private static BFloat16View2 rows(BFloat16Array room, int count, int width) {
        return room.slice(0, (long) count * width).view(count, width);
    }

    /** The first heads of each row, with the axes that attention takes. */
    private BFloat16View4 queryHeads(BFloat16View2 rows) {
        return rows.array()
                .view(1, rows.extent(0), rows.extent(1) / shape.headWidth(), shape.headWidth())
                .slice(2, 0, shape.heads(), 1)
                .permuted(0, 2, 1, 3);
    }

    private BFloat16View3 cached(FloatLikeArray<?> array, int end) {
        return ((BFloat16Array) array)
                .view(shape.keyHeads(), array.length() / shape.keyWidth(), shape.headWidth())
                .slice(1, 0, end, 1);
    }

    @Override
    public void close() {
        Stream.of(tokens, sums, changes, inputs, outputs).forEach(DeviceArray::close);
    }
}
