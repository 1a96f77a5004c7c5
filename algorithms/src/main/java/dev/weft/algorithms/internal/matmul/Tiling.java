package dev.weft.algorithms.internal.matmul;

import dev.weft.DeviceCode;
import dev.weft.Num;

/**
 * The tile of a group, chosen for Hopper. It has no effect on the result.
 *
 * @param rows of the sums that an item holds
 * @param down how many of the group's items lie down the tile
 * @param depth of a slab
 */
@DeviceCode
record Tiling(int rows, int columns, int down, int across, int depth) {
    static final int GROUP = 128;
    static final int THIN_GROUP = 64;

    /** A slab of the thin tiling takes this much of a line, since its products wait for memory. */
    private static final int CACHE_LINE = 128;

    static Tiling large(Num<?> like) {
        return like.bytes() == Float.BYTES
                ? new Tiling(16, 8, 8, 16, Product.SLAB)
                : new Tiling(8, 8, 16, 8, Product.SLAB);
    }

    static Tiling medium(Num<?> like) {
        return new Tiling(like.bytes() == Float.BYTES ? 8 : 4, 8, 16, 8, Product.SLAB);
    }

    static Tiling thin(Num<?> like) {
        return new Tiling(4, 4, 4, 16, CACHE_LINE / like.bytes());
    }

    int items() {
        return down * across;
    }

    int height() {
        return rows * down;
    }

    int width() {
        return columns * across;
    }

    long tilesOf(long resultRows, long resultColumns) {
        return Math.ceilDiv(resultRows, height()) * Math.ceilDiv(resultColumns, width());
    }
}
