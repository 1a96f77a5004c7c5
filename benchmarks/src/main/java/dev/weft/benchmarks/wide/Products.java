package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;

/** Dense products of matrices and vectors. */
final class Products {
    private static final int TILE = 16;

    private Products() {}

    /** C = αAB + βC, with an item for each element. */
    @Kernel
    static void gemm(WorkItem it, float alpha, float beta, FloatView2 a, FloatView2 b, FloatView2 c) {
        int i = it.y();
        int j = it.x();
        float sum = 0;
        for (int k = 0; k < a.extent(1); k++) {
            sum += a.get(i, k) * b.get(k, j);
        }
        c.set(i, j, alpha * sum + beta * c.get(i, j));
    }

    static Case gemm(Sizes sizes) {
        int n = sizes.pick(35, 400, 1000);
        int depth = sizes.pick(19, 500, 1200);
        float[] a = RandomData.floats(1, n * depth);
        float[] b = RandomData.floats(2, depth * n);
        float[] c = new float[n * n];
        return new Case(Grid.items(n, n), 1.5f, 0.5f, in(a).view(n, depth), in(b).view(depth, n), out(c).view(n, n))
                .twinAlsoTakes(depth)
                .inJava(n, i -> {
                    float[] sums = rowOfProduct(a, b, i, depth, n);
                    for (int j = 0; j < n; j++) {
                        c[i * n + j] = 1.5f * sums[j] + 0.5f * c[i * n + j];
                    }
                });
    }

    private static float[] rowOfProduct(float[] a, float[] b, int row, int depth, int columns) {
        float[] sums = new float[columns];
        for (int k = 0; k < depth; k++) {
            float factor = a[row * depth + k];
            for (int j = 0; j < columns; j++) {
                sums[j] += factor * b[k * columns + j];
            }
        }
        return sums;
    }

    /** C = AB, through square tiles in local memory. */
    @Kernel(groupSize = {TILE, TILE})
    static void tiledGemm(GroupItem it, int n, FloatArray a, FloatArray b, FloatArray c) {
        FloatArray left = it.localFloats(TILE * TILE);
        FloatArray right = it.localFloats(TILE * TILE);
        int row = it.y();
        int column = it.x();
        int y = it.localY();
        int x = it.localX();
        float sum = 0;
        for (int start = 0; start < n; start += TILE) {
            left.set(y * TILE + x, row < n && start + x < n ? a.get(row * n + start + x) : 0);
            right.set(y * TILE + x, start + y < n && column < n ? b.get((start + y) * n + column) : 0);
            it.barrier();
            for (int k = 0; k < TILE; k++) {
                sum += left.get(y * TILE + k) * right.get(k * TILE + x);
            }
            it.barrier();
        }
        if (it.inRange()) {
            c.set(row * n + column, sum);
        }
    }

    static Case tiledGemm(Sizes sizes) {
        int n = sizes.pick(35, 384, 1152);
        float[] a = RandomData.floats(1, n * n);
        float[] b = RandomData.floats(2, n * n);
        float[] c = new float[n * n];
        return new Case(Grid.tiles(n, n), n, in(a), in(b), out(c))
                .inJava(n, i -> System.arraycopy(rowOfProduct(a, b, i, n, n), 0, c, i * n, n));
    }

    /** The lower triangle of C += α(ABᵀ + BAᵀ), accumulated in C itself. */
    @Kernel
    static void syr2k(WorkItem it, int m, double alpha, DoubleArray a, DoubleArray b, DoubleArray c) {
        int i = it.y();
        int j = it.x();
        if (j <= i) {
            int at = i * it.sizeX() + j;
            for (int k = 0; k < m; k++) {
                c.set(
                        at,
                        c.get(at)
                                + alpha * (a.get(j * m + k) * b.get(i * m + k) + b.get(j * m + k) * a.get(i * m + k)));
            }
        }
    }

    static Case syr2k(Sizes sizes) {
        int n = sizes.pick(35, 400, 720);
        int m = sizes.pick(13, 300, 500);
        double[] a = RandomData.doubles(1, n * m, -1, 1);
        double[] b = RandomData.doubles(2, n * m, -1, 1);
        double[] c = new double[n * n];
        return new Case(Grid.items(n, n), m, 1.5, in(a), in(b), out(c)).inJava(n, i -> {
            for (int j = 0; j <= i; j++) {
                double sum = c[i * n + j];
                for (int k = 0; k < m; k++) {
                    sum += 1.5 * (a[j * m + k] * b[i * m + k] + b[j * m + k] * a[i * m + k]);
                }
                c[i * n + j] = sum;
            }
        });
    }

    /** y = αAx + βBx, with an item for each row. */
    @Kernel
    static void gesummv(
            WorkItem it, double alpha, double beta, DoubleArray a, DoubleArray b, DoubleArray x, DoubleArray y) {
        long row = it.index();
        long n = x.length();
        double ax = 0;
        double bx = 0;
        for (int j = 0; j < n; j++) {
            ax += a.get(row * n + j) * x.get(j);
            bx += b.get(row * n + j) * x.get(j);
        }
        y.set(row, alpha * ax + beta * bx);
    }

    static Case gesummv(Sizes sizes) {
        int n = sizes.pick(45, 1500, 4000);
        double[] a = RandomData.doubles(1, n * n, -1, 1);
        double[] b = RandomData.doubles(2, n * n, -1, 1);
        double[] x = RandomData.doubles(3, n, -1, 1);
        double[] y = new double[n];
        return new Case(Grid.items(n), 1.5, 1.2, in(a), in(b), in(x), out(y)).inJava(n, row -> {
            double ax = 0;
            double bx = 0;
            for (int j = 0; j < n; j++) {
                ax += a[row * n + j] * x[j];
                bx += b[row * n + j] * x[j];
            }
            y[row] = 1.5 * ax + 1.2 * bx;
        });
    }
}
