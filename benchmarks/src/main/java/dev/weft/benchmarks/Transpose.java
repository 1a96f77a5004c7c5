package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.Unroll;
import java.util.List;

/** A square matrix turned around in tiles of local memory: once with flat indices, and once through strided views. */
final class Transpose {
    private static final int TILE = 32;
    private static final int PITCH = TILE + 1;
    private static final int ROWS_AT_ONCE = 8;

    private Transpose() {}

    @Kernel(groupSize = {TILE, ROWS_AT_ONCE})
    static void transpose(GroupItem it, int n, FloatArray in, FloatArray out) {
        FloatArray tile = it.localFloats(TILE * PITCH);
        int top = it.groupY() * TILE;
        int left = it.groupX() * TILE;
        int x = it.localX();
        int y = it.localY();

        for (@Unroll int k = 0; k < TILE; k += ROWS_AT_ONCE) {
            tile.set((y + k) * PITCH + x, in.get((top + y + k) * n + left + x));
        }
        it.barrier();
        for (@Unroll int k = 0; k < TILE; k += ROWS_AT_ONCE) {
            out.set((left + y + k) * n + top + x, tile.get(x * PITCH + y + k));
        }
    }

    @Kernel(groupSize = {TILE, ROWS_AT_ONCE})
    static void transposeViews(GroupItem it, FloatView2 in, FloatView2 out) {
        FloatView2 tile = it.localFloats(TILE * PITCH).view(TILE, PITCH);
        int top = it.groupY() * TILE;
        int left = it.groupX() * TILE;
        int x = it.localX();
        int y = it.localY();

        for (@Unroll int k = 0; k < TILE; k += ROWS_AT_ONCE) {
            tile.set(y + k, x, in.get(top + y + k, left + x));
        }
        it.barrier();
        for (@Unroll int k = 0; k < TILE; k += ROWS_AT_ONCE) {
            out.set(left + y + k, top + x, tile.get(x, y + k));
        }
    }

    static Workload prepare(Device device, RawOpenCl openCl, Sizes sizes) {
        int n = sizes.streamSide();
        float[] matrix = RandomData.floats(3, n * n);
        float[] expected = new float[n * n];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = matrix[i % n * n + i / n];
        }

        RawOpenCl.Buffer rawOut = openCl.allocate(n * n);
        Runnable raw = openCl.kernel("transpose.cl", "transpose", n, openCl.upload(matrix), rawOut)
                .over(n / TILE, n / TILE, TILE, ROWS_AT_ONCE);

        FloatArray in = FloatArray.of(device, matrix);
        FloatArray out = FloatArray.allocate(device, matrix.length);
        FloatView2 inView = in.view(n, n);
        FloatView2 outView = out.view(n, n);
        Range tiles = Range.ofGroups(n / TILE, n / TILE);
        Runnable flat = () -> TransposeKernels.transpose(device, tiles, n, in, out);
        Runnable views = () -> TransposeKernels.transposeViews(device, tiles, inView, outView);

        return new Workload(
                2e-9 * Float.BYTES * matrix.length,
                "GB/s",
                expected,
                Contender.handWritten(openCl, rawOut, raw),
                List.of(
                        Contender.weft("transpose", device, out, flat),
                        Contender.weft("transpose, views", device, out, views)));
    }
}
