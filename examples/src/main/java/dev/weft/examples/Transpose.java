package dev.weft.examples;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Range;

/** Local memory and a barrier: a group turns one tile around, so that it both reads and writes along rows. */
final class Transpose {
    private static final int TILE = 32;
    private static final int ROWS_AT_ONCE = 8;

    private Transpose() {}

    @Kernel(groupSize = {TILE, ROWS_AT_ONCE})
    static void transpose(GroupItem it, FloatView2 in, FloatView2 out) {
        // The spare column puts the elements of each column in different memory banks.
        FloatView2 tile = it.localFloats(TILE * (TILE + 1)).view(TILE, TILE + 1);
        int top = it.groupY() * TILE;
        int left = it.groupX() * TILE;
        int x = it.localX();

        for (int y = it.localY(); y < TILE; y += ROWS_AT_ONCE) {
            if (top + y < in.extent(0) && left + x < in.extent(1)) {
                tile.set(y, x, in.get(top + y, left + x));
            }
        }
        it.barrier();
        for (int y = it.localY(); y < TILE; y += ROWS_AT_ONCE) {
            if (left + y < out.extent(0) && top + x < out.extent(1)) {
                out.set(left + y, top + x, tile.get(x, y));
            }
        }
    }

    static float[] run(Device device, float[] matrix, int rows, int columns) {
        try (FloatArray in = FloatArray.of(device, matrix);
                FloatArray out = FloatArray.allocate(device, matrix.length)) {
            Range tiles = Range.ofGroups(Math.ceilDiv(columns, TILE), Math.ceilDiv(rows, TILE));
            TransposeKernels.transpose(device, tiles, in.view(rows, columns), out.view(columns, rows));
            return out.toArray();
        }
    }
}
