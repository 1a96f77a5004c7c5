package dev.weft.benchmarks;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.Device;
import dev.weft.FloatMath;
import dev.weft.FloatTile;
import dev.weft.Kernel;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import java.util.List;
import java.util.function.Consumer;

/** A product, a bias and a GELU in one kernel. The GELU is the true one, by erf, or the usual approximation by tanh. */
record FusedLayer(Layer layer, boolean byTanh) implements TileProblem {
    static List<Problem> all(Sizes sizes) {
        Layer layer = new Layer(4096, 16_384, 4096).at(sizes);
        return List.of(new FusedLayer(layer, /* byTanh= */ false), new FusedLayer(layer, /* byTanh= */ true));
    }

    private static void apply(
            TileItem it, BFloat16View2 x, BFloat16View2 w, BFloat16View2 bias, BFloat16View2 y, boolean byTanh) {
        int rows = TileShapes.rows(it.route());
        int columns = TileShapes.columns(it.route());
        long row = (long) it.groupY() * rows;
        long column = (long) it.groupX() * columns;
        FloatTile sum = it.full(rows, columns, 0);
        for (long k = 0; k < x.extent(1); k += 64) {
            sum = sum.mma(it.load(x, row, k, rows, 64), it.load(w, k, column, 64, columns));
        }
        FloatTile biases = it.load(bias, 0, column, 1, columns).toFloat();
        it.store(y, row, column, sum.zip(biases, Float::sum).map(value -> gelu(value, byTanh)));
    }

    /** Half of 1 + tanh u is 1 / (1 + e^-2u). */
    private static float gelu(float x, boolean byTanh) {
        return byTanh
                ? x / (1 + FloatMath.exp(-1.5957692f * (x + 0.044715f * x * x * x)))
                : 0.5f * x * (1 + FloatMath.erf(x * 0.70710677f));
    }

    /** It has no twin with {@code fastMath}, which leaves erf as it is. */
    @Kernel
    static void erf(TileItem it, BFloat16View2 x, BFloat16View2 w, BFloat16View2 bias, BFloat16View2 y) {
        apply(it, x, w, bias, y, /* byTanh= */ false);
    }

    @Kernel
    static void tanh(TileItem it, BFloat16View2 x, BFloat16View2 w, BFloat16View2 bias, BFloat16View2 y) {
        apply(it, x, w, bias, y, /* byTanh= */ true);
    }

    @Kernel(fastMath = true)
    static void fastTanh(TileItem it, BFloat16View2 x, BFloat16View2 w, BFloat16View2 bias, BFloat16View2 y) {
        apply(it, x, w, bias, y, /* byTanh= */ true);
    }

    float[] bias() {
        return RandomData.roundedToBFloat16(62, layer.outputs(), 1);
    }

    @Override
    public Work work() {
        return layer.work();
    }

    @Override
    public Expected expected() {
        float[] y = layer.product(layer.x(), layer.weights());
        float[] bias = bias();
        Parallel.loop(y.length, (from, to) -> {
            for (int i = from; i < to; i++) {
                y[i] = gelu(y[i] + bias[i % bias.length], byTanh);
            }
        });
        return Expected.within(TOLERANCE, y);
    }

    @Override
    public List<Contender> onWeft(Device device) {
        BFloat16View2 x = layer.x(device);
        BFloat16View2 w = layer.weights(device).transposed();
        BFloat16View2 bias = BFloat16Array.of(device, bias()).view(1, layer.outputs());
        BFloat16View2 y = layer.y(device);
        if (!byTanh) {
            return List.of(contender(
                    "erf",
                    FusedLayerKernels.erfPlan(device),
                    y,
                    range -> FusedLayerKernels.erf(device, range, x, w, bias, y)));
        }
        return List.of(
                contender(
                        "tanh",
                        FusedLayerKernels.tanhPlan(device),
                        y,
                        range -> FusedLayerKernels.tanh(device, range, x, w, bias, y)),
                contender(
                                "tanh with fastMath",
                                FusedLayerKernels.fastTanhPlan(device),
                                y,
                                range -> FusedLayerKernels.fastTanh(device, range, x, w, bias, y))
                        .loosely());
    }

    private Contender contender(String form, LaunchPlan plan, BFloat16View2 y, Consumer<Range> launch) {
        TileRoute route = TileProblem.route(plan);
        Range range = TileProduct.range(route, y);
        String name = "product, bias and GELU by " + form + ", " + layer.shape() + ", " + route;
        return Contender.weft(name, y.device(), () -> launch.accept(range), Output.of(y.array()));
    }
}
