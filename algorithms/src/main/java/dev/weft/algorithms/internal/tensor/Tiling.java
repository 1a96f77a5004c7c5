package dev.weft.algorithms.internal.tensor;

import dev.weft.DeviceCode;
import dev.weft.NumView3;
import dev.weft.TileRoute;

/** The tile of a product that one group computes, and how much of the depth it takes at a time. */
@DeviceCode
record Tiling(int rows, int columns, int depth) {
    /** Every tiling's depth divides this. */
    static final int SLAB = 64;

    /** As large as the route's registers hold, since a larger tile loads less for each product. */
    static Tiling large(TileRoute route) {
        return switch (route) {
            case WGMMA -> new Tiling(128, 256, SLAB);
            case MMA_SYNC -> new Tiling(128, 128, SLAB);
            case DPAS, LOOPS -> new Tiling(64, 64, 32);
        };
    }

    /** For products that have too few large tiles to keep a device busy. */
    static Tiling medium(TileRoute route) {
        return route == TileRoute.WGMMA ? new Tiling(128, 128, SLAB) : small(route);
    }

    /** For thin products. */
    static Tiling small(TileRoute route) {
        return switch (route) {
            case WGMMA, MMA_SYNC -> new Tiling(64, 128, SLAB);
            case DPAS, LOOPS -> new Tiling(16, 64, 32);
        };
    }

    long across(NumView3<?> batch) {
        return Math.ceilDiv(batch.extent(2), columns);
    }

    long down(NumView3<?> batch) {
        return Math.ceilDiv(batch.extent(1), rows);
    }
}
