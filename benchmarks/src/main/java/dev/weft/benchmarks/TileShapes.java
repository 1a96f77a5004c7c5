package dev.weft.benchmarks;

import dev.weft.DeviceCode;
import dev.weft.TileRoute;

/** The sides of the tiles that each route's registers hold. */
@DeviceCode
final class TileShapes {
    private TileShapes() {}

    static int rows(TileRoute route) {
        return route == TileRoute.WGMMA || route == TileRoute.MMA_SYNC ? 128 : 32;
    }

    /** For a kernel that holds no other large tile. */
    static int columns(TileRoute route) {
        return route == TileRoute.WGMMA ? 256 : rows(route);
    }
}
