package dev.weft.examples.llama;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.FloatArray;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;
import dev.weft.FloatView2;
import dev.weft.IntArray;
import dev.weft.LaunchGraph;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.algorithms.Algorithms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A language model, and the text that it has read so far. One thread at a time may use it.
 *
 * @param <F> how its matrices, keys and values are stored. Its sums are floats.
 */
public final class Llama<F extends FloatLike<F>> implements AutoCloseable {
    private final Device device;
    private final Shape shape;
    private final Weights<F> weights;
    private final List<DeviceArray> arrays = new ArrayList<>();
    private final List<Cache<F>> caches;
    private final FloatView2 rotations;

    /** A graph's scalars are frozen, so the position is in an array. */
    private final IntArray position;

    private final FloatArray x;
    private final FloatArray queries;
    private final Attention.Stretches stretches;
    private final FloatArray attended;
    private final FloatArray hidden;
    private final FloatArray logits;
    private final LongArray likeliest;
    private final LaunchGraph reading;
    private final LaunchGraph predicting;

    private final @Nullable PromptReader batches;
    private int length;

    /** Copies a model to a device. {@code like} is any number of the storage type, such as {@code BF16.of(0)}. */
    public Llama(Device device, F like, Checkpoint checkpoint) {
        this.device = device;
        shape = checkpoint.shape();
        weights = new Weights<>(device, like, checkpoint);
        caches = Stream.generate(() -> newCache(like)).limit(shape.layers()).toList();
        rotations = own(FloatArray.of(device, rotations(shape))).view(shape.context(), shape.headWidth());
        position = own(IntArray.allocate(device, 1));
        x = floats(shape.width());
        queries = floats(shape.width());
        long most = Math.ceilDiv(shape.context(), Attention.GROUP);
        stretches = new Attention.Stretches(
                floats(shape.heads() * most).view(shape.heads(), most),
                floats(shape.heads() * most).view(shape.heads(), most),
                floats(shape.width() * most).view(shape.heads(), most, shape.headWidth()));
        attended = floats(shape.width());
        hidden = floats(weights.paddedHidden);
        logits = floats(shape.vocabulary());
        likeliest = own(LongArray.allocate(device, 1));
        batches =
                PromptReader.suits(shape, weights) ? new PromptReader(device, shape, weights, caches, rotations) : null;
        reading = LaunchGraph.record(device, this::runLayers);
        predicting = LaunchGraph.record(device, queue -> {
            runLayers(queue);
            LinearKernels.classify(queue, Band.over(logits.length()), weights.classifier, x, weights.finalGain, logits);
            Algorithms.argMaxInto(queue, logits, likeliest);
        });
    }

    /** Adds tokens to the text, and returns the likeliest to follow them. */
    public int predict(int... tokens) {
        if (tokens.length == 0 || tokens.length > shape.context() - length) {
            throw new IllegalArgumentException(
                    "There are " + tokens.length + " tokens, but there must be at least one, and "
                            + (shape.context() - length) + " of the context's " + shape.context() + " places are left");
        }
        for (int token : tokens) {
            if (token < 0 || token >= shape.vocabulary()) {
                throw new IllegalArgumentException(
                        "Token " + token + " is not in a vocabulary of " + shape.vocabulary());
            }
        }
        readPrompt(Arrays.copyOf(tokens, tokens.length - 1));
        feed(tokens[tokens.length - 1], predicting);
        return (int) likeliest.get(0);
    }

    /** The likeliest continuation of a prompt, until the context is full. Tokens after the first are found on demand. */
    public IntStream generate(int... prompt) {
        int first = predict(prompt);
        return IntStream.iterate(first, this::predict).limit(shape.context() - length + 1L);
    }

    /** The score of each token in the last prediction. */
    public float[] logits() {
        return logits.toArray();
    }

    /** Forgets the text. */
    public void reset() {
        length = 0;
    }

    /** All that tokens need to leave behind, unless they end the text, is their keys and values. */
    private void readPrompt(int[] tokens) {
        int done = 0;
        while (batches != null && tokens.length - done >= PromptReader.FEWEST_TOKENS) {
            int count = Math.min(tokens.length - done, PromptReader.MOST_TOKENS);
            batches.read(Arrays.copyOfRange(tokens, done, done + count), length);
            length += count;
            done += count;
        }
        for (; done < tokens.length; done++) {
            feed(tokens[done], reading);
        }
    }

    private void feed(int token, LaunchGraph graph) {
        position.fill(length++);
        LinearKernels.embed(device, Range.over(x), weights.embedding, token, x);
        device.defaultQueue().replay(graph);
    }

    private void runLayers(CommandQueue queue) {
        Range projections = Band.over(shape.width() + 2L * shape.keyWidth());
        Range everyStretch = Range.ofGroups(stretches.peaks().extent(1), shape.heads());
        FloatView2 byHead = attended.view(shape.heads(), shape.headWidth());
        for (int i = 0; i < shape.layers(); i++) {
            Weights.Layer<F> layer = weights.layers.get(i);
            Cache<F> cache = caches.get(i);
            LinearKernels.attentionIn(
                    queue,
                    projections,
                    layer.attentionIn(),
                    x,
                    layer.attentionGain(),
                    rotations,
                    position,
                    queries,
                    cache);
            AttentionKernels.attend(
                    queue, everyStretch, queries, cache, shape.heads() / shape.keyHeads(), position, stretches);
            AttentionKernels.join(queue, Range.over(byHead), stretches, position, byHead);
            LinearKernels.addProduct(queue, Band.over(x.length()), layer.attentionOut(), attended, x);
            LinearKernels.feedIn(queue, Band.over(2 * hidden.length()), layer.feedIn(), x, layer.feedGain(), hidden);
            LinearKernels.addProduct(queue, Band.over(x.length()), layer.feedOut(), hidden, x);
        }
    }

    private static float[] rotations(Shape shape) {
        float[] table = new float[Math.multiplyExact(shape.context(), shape.headWidth())];
        for (int i = 0; i < table.length; i += 2) {
            int position = i / shape.headWidth();
            double angle =
                    position / StrictMath.pow(Shape.ROTARY_BASE, (double) (i % shape.headWidth()) / shape.headWidth());
            table[i] = (float) StrictMath.cos(angle);
            table[i + 1] = (float) StrictMath.sin(angle);
        }
        return table;
    }

    /** With room for whole stretches, a launch can prove that the attention stays inside, and drop its checks. */
    private Cache<F> newCache(F like) {
        int positions = Math.ceilDiv(shape.context(), Attention.GROUP) * Attention.GROUP;
        FloatLikeArray<F> keys = own(FloatLikeArray.allocate(device, like, (long) positions * shape.keyWidth()));
        FloatLikeArray<F> values = own(keys.allocateLike(keys.length()));
        return new Cache<>(keys, values, shape.keyHeads(), positions, shape.headWidth() / Runs.LENGTH);
    }

    private FloatArray floats(long count) {
        return own(FloatArray.allocate(device, count));
    }

    private <A extends DeviceArray> A own(A array) {
        arrays.add(array);
        return array;
    }

    @Override
    public void close() {
        reading.close();
        predicting.close();
        if (batches != null) {
            batches.close();
        }
        arrays.forEach(DeviceArray::close);
        weights.close();
    }
}
