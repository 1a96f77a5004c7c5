package dev.weft.benchmarks;

import dev.weft.BFloat16View2;
import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.FloatTile;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import java.util.List;
import java.util.stream.IntStream;

/** A user's own product of bfloat16s. */
record TileProduct(Layer layer, boolean forcesMmaSync) implements TileProblem {
    static List<Problem> squares(Sizes sizes, boolean forcesMmaSync) {
        return IntStream.of(4096, 8192)
                .<Problem>mapToObj(side -> new TileProduct(new Layer(side, side, side).at(sizes), forcesMmaSync))
                .toList();
    }

    @Kernel
    static void product(TileItem it, BFloat16View2 a, BFloat16View2 b, BFloat16View2 c) {
        int rows = TileShapes.rows(it.route());
        int columns = TileShapes.columns(it.route());
        long row = (long) it.groupY() * rows;
        long column = (long) it.groupX() * columns;
        FloatTile sum = it.full(rows, columns, 0);
        for (long k = 0; k < a.extent(1); k += 64) {
            sum = sum.mma(it.load(a, row, k, rows, 64), it.load(b, k, column, 64, columns));
        }
        it.store(c, row, column, sum);
    }

    static Range range(TileRoute route, BFloat16View2 c) {
        return Range.ofGroups(
                Math.ceilDiv(c.extent(1), TileShapes.columns(route)),
                Math.ceilDiv(c.extent(0), TileShapes.rows(route)));
    }

    @Override
    public DeviceOptions options() {
        DeviceOptions usual = TileProblem.super.options();
        return forcesMmaSync ? usual.withTileRoute(TileRoute.MMA_SYNC) : usual;
    }

    @Override
    public Work work() {
        return layer.work();
    }

    @Override
    public Expected expected() {
        return Expected.within(TOLERANCE, layer.product(layer.x(), layer.weights()));
    }

    @Override
    public List<Contender> onWeft(Device device) {
        BFloat16View2 a = layer.x(device);
        BFloat16View2 b = layer.weights(device).transposed();
        BFloat16View2 c = layer.y(device);
        TileRoute route = TileProblem.route(TileProductKernels.productPlan(device));
        Range range = range(route, c);
        return List.of(Contender.weft(
                "tile product, " + layer.shape() + ", " + route,
                device,
                () -> TileProductKernels.product(device, range, a, b, c),
                Output.of(c.array())));
    }
}
