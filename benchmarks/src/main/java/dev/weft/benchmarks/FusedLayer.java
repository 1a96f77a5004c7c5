package dev.weft.benchmarks;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.Device;
import dev.weft.FloatMath;
import dev.weft.FloatTile;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import java.util.List;

/** A product, a bias and a GELU in one kernel. */
record FusedLayer(Layer layer) implements TileProblem {
    private static void apply(TileItem it, BFloat16View2 x, BFloat16View2 w, BFloat16View2 bias, BFloat16View2 y) {
        int rows = TileShapes.rows(it.route());
        int columns = TileShapes.columns(it.route());
        long row = (long) it.groupY() * rows;
        long column = (long) it.groupX() * columns;
        FloatTile sum = it.full(rows, columns, 0);
        for (long k = 0; k < x.extent(1); k += 64) {
            sum = sum.mma(it.load(x, row, k, rows, 64), it.load(w, k, column, 64, columns));
        }
        FloatTile biases = it.load(bias, 0, column, 1, columns).toFloat();
        it.store(y, row, column, sum.zip(biases, Float::sum).map(FusedLayer::gelu));
    }

    private static float gelu(float x) {
        return 0.5f * x * (1 + FloatMath.erf(x * 0.70710677f));
    }

    @Kernel
    static void exact(TileItem it, BFloat16View2 x, BFloat16View2 w, BFloat16View2 bias, BFloat16View2 y) {
        apply(it, x, w, bias, y);
    }

    @Kernel(fastMath = true)
    static void fast(TileItem it, BFloat16View2 x, BFloat16View2 w, BFloat16View2 bias, BFloat16View2 y) {
        apply(it, x, w, bias, y);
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
                y[i] = gelu(y[i] + bias[i % bias.length]);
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
        TileRoute exact = TileProblem.route(FusedLayerKernels.exactPlan(device));
        TileRoute fast = TileProblem.route(FusedLayerKernels.fastPlan(device));
        Range exactRange = TileProduct.range(exact, y);
        Range fastRange = TileProduct.range(fast, y);
        String name = "product, bias and GELU, " + layer.shape() + ", ";
        Output output = Output.of(y.array());
        return List.of(
                Contender.weft(
                        name + exact, device, () -> FusedLayerKernels.exact(device, exactRange, x, w, bias, y), output),
                Contender.weft(
                                name + fast + ", fastMath",
                                device,
                                () -> FusedLayerKernels.fast(device, fastRange, x, w, bias, y),
                                output)
                        .loosely());
    }
}
