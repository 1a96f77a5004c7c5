package dev.weft.examples.manual;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatTile;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import dev.weft.test.DeviceTest;

/** The code of {@code docs/tiles.md}. */
class TilesTest {
    @Kernel
    static void layer(TileItem it, BFloat16View2 x, BFloat16View2 weights, FloatArray bias, BFloat16View2 y) {
        int side = side(it.route());
        long row = (long) it.groupY() * side;
        long column = (long) it.groupX() * side;
        FloatTile sum = it.full(side, side, 0);
        for (long k = 0; k < x.extent(1); k += 64) {
            sum = sum.mma(it.load(x, row, k, side, 64), it.load(weights, k, column, 64, side));
        }
        FloatTile biases = it.load(bias.view(1, bias.length()), 0, column, 1, side);
        it.store(y, row, column, sum.zip(biases, (value, b) -> Math.max(value + b, 0)));
    }

    static int side(TileRoute route) {
        return route == TileRoute.WGMMA || route == TileRoute.MMA_SYNC ? 128 : 64;
    }

    @DeviceTest
    void aLayer(Device device) {
        BFloat16View2 x =
                BFloat16Array.of(device, new float[] {1, 2, 3, 4, 5, 6}).view(2, 3);
        BFloat16View2 weights = x.transposed();
        FloatArray bias = FloatArray.of(device, new float[] {-20, 1});
        BFloat16View2 y = BFloat16Array.allocate(device, 4).view(2, 2);
        int side = side(TilesTestKernels.layerPlan(device).tileRoute().orElseThrow());
        Range range = Range.ofGroups(Math.ceilDiv(y.extent(1), side), Math.ceilDiv(y.extent(0), side));
        TilesTestKernels.layer(device, range, x, weights, bias, y);

        assertArrayEquals(new float[] {0, 33, 12, 78}, y.toArray());
    }
}
