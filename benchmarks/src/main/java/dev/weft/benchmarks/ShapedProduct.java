package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.algorithms.Algorithms;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@link Algorithms#matmul} of row-major floats, {@code m} by {@code k} times {@code k} by {@code n}. */
final class ShapedProduct implements Problem {
    /** Each is m, n and k: two squares, two ragged, a layer of a network, a shallow, a tall, two thin and a deep one. */
    private static final int[][] SHAPES = {
        {4096, 4096, 4096},
        {1024, 1024, 1024},
        {4097, 4095, 4093},
        {1000, 3000, 2001},
        {512, 11_008, 4096},
        {8192, 8192, 128},
        {65_536, 64, 256},
        {16, 8192, 8192},
        {8192, 16, 8192},
        {128, 128, 131_072}
    };

    final int m;
    final int n;
    final int k;
    final float[] a;
    final float[] b;

    private ShapedProduct(int m, int n, int k) {
        this.m = m;
        this.n = n;
        this.k = k;
        a = RandomData.floats(32, m * k);
        b = RandomData.floats(33, k * n);
    }

    static List<Problem> all(Sizes sizes) {
        int shrink = sizes.pick(128, 4, 1);
        return Stream.of(SHAPES)
                .map(shape -> IntStream.of(shape)
                        .map(extent -> Math.ceilDiv(extent, shrink))
                        .toArray())
                .<Problem>map(shape -> new ShapedProduct(shape[0], shape[1], shape[2]))
                .toList();
    }

    @Override
    public Work work() {
        return new Work(2e-9 * m * n * k, "GFLOP/s");
    }

    /** Any order of the sums will do. */
    @Override
    public Expected expected() {
        float[] c = new float[m * n];
        IntStream.range(0, m).parallel().forEach(row -> {
            float[] sums = new float[n];
            for (int depth = 0; depth < k; depth++) {
                float factor = a[row * k + depth];
                for (int column = 0; column < n; column++) {
                    sums[column] += factor * b[depth * n + column];
                }
            }
            System.arraycopy(sums, 0, c, row * n, n);
        });
        return Expected.within(1e-4, c);
    }

    @Override
    public List<Contender> onWeft(Device device) {
        FloatView2 left = FloatArray.of(device, a).view(m, k);
        FloatView2 right = FloatArray.of(device, b).view(k, n);
        FloatView2 c = FloatArray.allocate(device, (long) m * n).view(m, n);
        String name = "product, " + m + " × " + k + " by " + k + " × " + n;
        return List.of(Contender.weft(name, device, () -> Algorithms.matmul(left, right, c), Output.of(c.array())));
    }
}
