package dev.weft.benchmarks;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16Tile;
import dev.weft.BFloat16View3;
import dev.weft.BFloat16View4;
import dev.weft.Device;
import dev.weft.FloatMath;
import dev.weft.FloatTile;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import dev.weft.algorithms.Algorithms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Attention in which a query sees the last {@code window} keys, up to its own. A window of the whole length is causal. */
record WindowAttention(int batch, int heads, int length, int window) implements TileProblem {
    static final int SIZE = 128;

    /** For powers of two: log₂e / √128. */
    private static final float SCALE = 0.12751743f;

    static WindowAttention of(Sizes sizes, boolean slides) {
        int length = sizes.pick(300, 512, 4096);
        return new WindowAttention(sizes.pick(1, 1, 4), sizes.pick(2, 8, 32), length, slides ? length / 4 : length);
    }

    private static void attend(
            TileItem it, BFloat16View3 q, BFloat16View3 k, BFloat16View3 v, int window, BFloat16View3 out) {
        int rows = TileShapes.rows(it.route());
        int step = it.route() == TileRoute.MMA_SYNC ? rows / 2 : rows;
        int head = it.groupY();
        // The last queries have the most keys, so they start first.
        int first = (it.groupCountX() - 1 - it.groupX()) * rows;
        BFloat16Tile queries = it.load(q.at(0, head), first, 0, rows, SIZE);
        // It is finite, because a row may see none of the first keys.
        FloatTile most = it.full(rows, 1, -Float.MAX_VALUE);
        FloatTile total = it.full(rows, 1, 0);
        FloatTile sum = it.full(rows, SIZE, 0);
        for (int key = Math.max(first - window + 1, 0) / step * step; key < first + rows; key += step) {
            FloatTile scores = it.full(rows, step, 0)
                    .mma(queries, it.load(k.at(0, head), key, 0, step, SIZE).transposed());
            int ahead = first - key;
            if (ahead < step || ahead + rows > window) {
                scores = scores.map((row, column, x) ->
                        column <= ahead + row && column > ahead + row - window ? x : Float.NEGATIVE_INFINITY);
            }
            FloatTile newMost = most.zip(scores.reduceRows(Math::max), (old, x) -> Math.max(old, x * SCALE));
            FloatTile weights = scores.zip(newMost, (x, top) -> FloatMath.exp2(Math.fma(x, SCALE, -top)));
            FloatTile decay = most.zip(newMost, (old, top) -> FloatMath.exp2(old - top));
            total = total.zip(decay, (x, by) -> x * by).zip(weights.reduceRows(Float::sum), Float::sum);
            sum = sum.zip(decay, (x, by) -> x * by)
                    .mma(weights.toBFloat16(), it.load(v.at(0, head), key, 0, step, SIZE));
            most = newMost;
        }
        it.store(out.at(0, head), first, 0, sum.zip(total, (x, by) -> x / by));
    }

    @Kernel
    static void exact(TileItem it, BFloat16View3 q, BFloat16View3 k, BFloat16View3 v, int window, BFloat16View3 out) {
        attend(it, q, k, v, window, out);
    }

    @Kernel(fastMath = true)
    static void fast(TileItem it, BFloat16View3 q, BFloat16View3 k, BFloat16View3 v, int window, BFloat16View3 out) {
        attend(it, q, k, v, window, out);
    }

    boolean slides() {
        return window < length;
    }

    int elements() {
        return batch * heads * length * SIZE;
    }

    /** Large, so that a few keys take most of the weight. An even mean of the values would be within any tolerance of 0. */
    float[] queries() {
        return RandomData.roundedToBFloat16(67, elements(), 12);
    }

    float[] keys() {
        return RandomData.roundedToBFloat16(68, elements(), 1);
    }

    float[] values() {
        return RandomData.roundedToBFloat16(69, elements(), 1);
    }

    /** Only the pairs of a query and a key that it sees count. */
    @Override
    public Work work() {
        double pairs = (double) length * window - window * (window - 1.0) / 2;
        return new Work(4e-12 * batch * heads * pairs * SIZE, "TFLOP/s");
    }

    @Override
    public Expected expected() {
        float[] q = queries();
        float[] k = keys();
        float[] v = values();
        float[] out = new float[elements()];
        Parallel.loop(batch * heads, (from, to) -> {
            for (int head = from; head < to; head++) {
                attendPlainly(q, k, v, head * length * SIZE, out);
            }
        });
        return Expected.within(TOLERANCE, out);
    }

    private void attendPlainly(float[] q, float[] k, float[] v, int start, float[] out) {
        float[][] keyColumns = new float[SIZE][length];
        float[][] valueRows = new float[length][SIZE];
        for (int i = 0; i < length * SIZE; i++) {
            keyColumns[i % SIZE][i / SIZE] = k[start + i];
            valueRows[i / SIZE][i % SIZE] = v[start + i];
        }
        float[] scores = new float[length];
        for (int query = 0; query < length; query++) {
            int oldest = Math.max(query - window + 1, 0);
            Arrays.fill(scores, 0);
            for (int i = 0; i < SIZE; i++) {
                Layer.addMultiple(scores, q[start + query * SIZE + i], keyColumns[i], oldest, query + 1);
            }
            // These scores are far too small to overflow.
            float total = 0;
            float[] sum = new float[SIZE];
            for (int key = oldest; key <= query; key++) {
                float weight = (float) Math.exp(scores[key] / Math.sqrt(SIZE));
                total += weight;
                Layer.addMultiple(sum, weight, valueRows[key], 0, SIZE);
            }
            for (int i = 0; i < SIZE; i++) {
                out[start + query * SIZE + i] = sum[i] / total;
            }
        }
    }

    @Override
    public List<Contender> onWeft(Device device) {
        BFloat16View3 q = byHead(BFloat16Array.of(device, queries()));
        BFloat16View3 k = byHead(BFloat16Array.of(device, keys()));
        BFloat16View3 v = byHead(BFloat16Array.of(device, values()));
        BFloat16View3 out = byHead(BFloat16Array.allocate(device, elements()));
        TileRoute exact = TileProblem.route(WindowAttentionKernels.exactPlan(device));
        TileRoute fast = TileProblem.route(WindowAttentionKernels.fastPlan(device));
        String name = (slides() ? "attention in a window of " + window : "causal attention") + ", " + batch + " × "
                + heads + " × " + length + " × " + SIZE + ", ";
        Output output = Output.of(out.array());
        List<Contender> all = new ArrayList<>();
        all.add(Contender.weft(
                name + exact,
                device,
                () -> WindowAttentionKernels.exact(device, range(exact), q, k, v, window, out),
                output));
        all.add(Contender.weft(
                        name + fast + ", fastMath",
                        device,
                        () -> WindowAttentionKernels.fast(device, range(fast), q, k, v, window, out),
                        output)
                .loosely());
        if (!slides()) {
            all.add(Contender.weft(
                            name + "the library's, " + libraryRoute(device),
                            device,
                            () -> Algorithms.attention(
                                    bySequence(q), bySequence(k), bySequence(v), true, bySequence(out)),
                            output)
                    .loosely());
        }
        return all;
    }

    private Range range(TileRoute route) {
        return Range.ofGroups(Math.ceilDiv(length, TileShapes.rows(route)), (long) batch * heads);
    }

    private BFloat16View3 byHead(BFloat16Array array) {
        return array.view((long) batch * heads, length, SIZE);
    }

    private BFloat16View4 bySequence(BFloat16View3 view) {
        return view.array().view(batch, heads, length, SIZE);
    }
}
