package dev.weft.examples.llama;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** The same model in plain Java and doubles, to check a {@link Llama} against. */
public final class PlainLlama {
    private final Checkpoint checkpoint;
    private final Shape shape;

    private PlainLlama(Checkpoint checkpoint) {
        this.checkpoint = checkpoint;
        shape = checkpoint.shape();
    }

    /** The score of each token as the next in a text. */
    public static float[] logits(Checkpoint checkpoint, int... text) {
        return new PlainLlama(checkpoint).logits(text);
    }

    /** Matrices here have a row for each token. */
    private float[] logits(int[] text) {
        double[][] x = new double[text.length][shape.width()];
        for (int t = 0; t < text.length; t++) {
            float[] embedded = checkpoint.row(Tensor.EMBEDDING, 0, text[t]);
            Arrays.setAll(x[t], i -> embedded[i]);
        }
        for (int layer = 0; layer < shape.layers(); layer++) {
            x = combine(x, attention(layer, normalized(Tensor.ATTENTION_GAIN, layer, x)), Double::sum);
            x = combine(x, feedForward(layer, normalized(Tensor.FEED_GAIN, layer, x)), Double::sum);
        }
        double[] last = times(Tensor.CLASSIFIER, 0, normalized(Tensor.FINAL_GAIN, 0, x[text.length - 1]))[0];
        float[] logits = new float[last.length];
        for (int i = 0; i < last.length; i++) {
            logits[i] = (float) last[i];
        }
        return logits;
    }

    private double[][] attention(int layer, double[][] x) {
        double[][] queries = rotated(times(Tensor.QUERY, layer, x));
        double[][] keys = rotated(times(Tensor.KEY, layer, x));
        double[][] values = times(Tensor.VALUE, layer, x);
        double[][] out = new double[x.length][shape.width()];
        IntStream.range(0, x.length).parallel().forEach(t -> {
            for (int head = 0; head < shape.heads(); head++) {
                attend(head, queries[t], Arrays.copyOf(keys, t + 1), values, out[t]);
            }
        });
        return times(Tensor.ATTENTION_OUT, layer, out);
    }

    private void attend(int head, double[] query, double[][] keys, double[][] values, double[] out) {
        int width = shape.headWidth();
        int own = head * width;
        int shared = head / (shape.heads() / shape.keyHeads()) * width;
        double[] scores = new double[keys.length];
        for (int t = 0; t < keys.length; t++) {
            for (int i = 0; i < width; i++) {
                scores[t] += query[own + i] * keys[t][shared + i] / Math.sqrt(width);
            }
        }
        double peak = Arrays.stream(scores).max().orElseThrow();
        double[] weights =
                Arrays.stream(scores).map(score -> Math.exp(score - peak)).toArray();
        double total = Arrays.stream(weights).sum();
        for (int t = 0; t < keys.length; t++) {
            for (int i = 0; i < width; i++) {
                out[own + i] += weights[t] / total * values[t][shared + i];
            }
        }
    }

    private double[][] feedForward(int layer, double[][] x) {
        double[][] hidden = combine(
                times(Tensor.GATE, layer, x),
                times(Tensor.UP, layer, x),
                (gate, up) -> gate / (1 + Math.exp(-gate)) * up);
        return times(Tensor.DOWN, layer, hidden);
    }

    private double[][] rotated(double[][] x) {
        double[][] out = new double[x.length][x[0].length];
        for (int t = 0; t < x.length; t++) {
            for (int i = 0; i < x[t].length; i += 2) {
                double angle = t * Math.pow(Shape.ROTARY_BASE, -(double) (i % shape.headWidth()) / shape.headWidth());
                out[t][i] = x[t][i] * Math.cos(angle) - x[t][i + 1] * Math.sin(angle);
                out[t][i + 1] = x[t][i] * Math.sin(angle) + x[t][i + 1] * Math.cos(angle);
            }
        }
        return out;
    }

    private double[][] normalized(Tensor tensor, int layer, double[]... x) {
        float[] gain = checkpoint.row(tensor, layer, 0);
        double[][] out = new double[x.length][shape.width()];
        for (int t = 0; t < x.length; t++) {
            double[] token = x[t];
            double size =
                    Math.sqrt(Arrays.stream(token).map(v -> v * v).average().orElseThrow() + Shape.EPSILON);
            Arrays.setAll(out[t], i -> token[i] / size * gain[i]);
        }
        return out;
    }

    private double[][] times(Tensor matrix, int layer, double[][] x) {
        double[][] out = new double[x.length][matrix.rows(shape)];
        IntStream.range(0, matrix.rows(shape)).parallel().forEach(row -> {
            float[] weights = checkpoint.row(matrix, layer, row);
            for (int t = 0; t < x.length; t++) {
                double sum = 0;
                for (int i = 0; i < weights.length; i++) {
                    sum += weights[i] * x[t][i];
                }
                out[t][row] = sum;
            }
        });
        return out;
    }

    private static double[][] combine(double[][] a, double[][] b, DoubleBinaryOperator operator) {
        double[][] out = new double[a.length][a[0].length];
        for (int t = 0; t < a.length; t++) {
            for (int i = 0; i < a[t].length; i++) {
                out[t][i] = operator.applyAsDouble(a[t][i], b[t][i]);
            }
        }
        return out;
    }
}
