package dev.weft.examples;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.Unroll;

/**
 * Register tiling: {@code c = a * b} for any shapes. A group computes a 64 × 64 tile of {@code c} from slabs that it
 * stages in local memory, and each item keeps 4 × 4 of the sums in a private array.
 */
final class Matmul {
    /** A group is this many items wide and high, and a slab this many elements deep. */
    private static final int SIDE = 16;

    private static final int PER_ITEM = 4;
    private static final int TILE = SIDE * PER_ITEM;

    private Matmul() {}

    @Kernel(groupSize = {SIDE, SIDE})
    static void matmul(GroupItem it, FloatView2 a, FloatView2 b, FloatView2 c) {
        FloatView2 slabOfA = it.localFloats(TILE * SIDE).view(TILE, SIDE);
        FloatView2 slabOfB = it.localFloats(SIDE * TILE).view(SIDE, TILE);
        int top = it.groupY() * TILE;
        int left = it.groupX() * TILE;
        float[][] sums = new float[PER_ITEM][PER_ITEM];

        for (long depth = 0; depth < a.extent(1); depth += SIDE) {
            stage(it, a, top, depth, slabOfA);
            stage(it, b, depth, left, slabOfB);
            it.barrier();
            accumulate(it, slabOfA, slabOfB, sums);
            it.barrier();
        }

        for (@Unroll int i = 0; i < PER_ITEM; i++) {
            for (@Unroll int j = 0; j < PER_ITEM; j++) {
                int row = top + i * SIDE + it.localY();
                int column = left + j * SIDE + it.localX();
                if (contains(c, row, column)) {
                    c.set(row, column, sums[i][j]);
                }
            }
        }
    }

    /** The group fills a slab from the matrix, with zeros where it hangs over the edge. */
    private static void stage(GroupItem it, FloatView2 matrix, long top, long left, FloatView2 slab) {
        for (int y = it.localY(); y < slab.extent(0); y += SIDE) {
            for (int x = it.localX(); x < slab.extent(1); x += SIDE) {
                slab.set(y, x, contains(matrix, top + y, left + x) ? matrix.get(top + y, left + x) : 0f);
            }
        }
    }

    /** Unrolling makes every index of {@code sums} a constant, which lets it live in registers. */
    private static void accumulate(GroupItem it, FloatView2 slabOfA, FloatView2 slabOfB, float[][] sums) {
        for (int k = 0; k < SIDE; k++) {
            for (@Unroll int i = 0; i < PER_ITEM; i++) {
                float fromA = slabOfA.get(i * SIDE + it.localY(), k);
                for (@Unroll int j = 0; j < PER_ITEM; j++) {
                    sums[i][j] = Math.fma(fromA, slabOfB.get(k, j * SIDE + it.localX()), sums[i][j]);
                }
            }
        }
    }

    private static boolean contains(FloatView2 matrix, long row, long column) {
        return row < matrix.extent(0) && column < matrix.extent(1);
    }

    /** Multiplies a {@code rows × depth} matrix by a {@code depth × columns} one. */
    static float[] run(Device device, float[] left, float[] right, int rows, int depth, int columns) {
        try (FloatArray a = FloatArray.of(device, left);
                FloatArray b = FloatArray.of(device, right);
                FloatArray c = FloatArray.allocate(device, (long) rows * columns)) {
            Range tiles = Range.ofGroups(Math.ceilDiv(columns, TILE), Math.ceilDiv(rows, TILE));
            MatmulKernels.matmul(device, tiles, a.view(rows, depth), b.view(depth, columns), c.view(rows, columns));
            return c.toArray();
        }
    }
}
