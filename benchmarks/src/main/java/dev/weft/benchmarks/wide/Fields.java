package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.DoubleArray;
import dev.weft.DoubleView2;
import dev.weft.FloatView2;
import dev.weft.Kernel;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import dev.weft.benchmarks.wide.Structs.Complex;
import java.util.Arrays;

/** Electromagnetic and gauge fields on lattices. */
final class Fields {
    private static final int DIRECTIONS = 4;

    private Fields() {}

    /** The magnetic half of a finite-difference time-domain step, in place. */
    @Kernel
    static void fdtd(WorkItem it, FloatView2 ex, FloatView2 ey, FloatView2 hz) {
        int y = it.y();
        int x = it.x();
        float curl = ex.get(y, x + 1) - ex.get(y, x) + ey.get(y + 1, x) - ey.get(y, x);
        hz.set(y, x, hz.get(y, x) - 0.7f * curl);
    }

    static Case fdtd(Sizes sizes) {
        int n = sizes.pick(37, 2000, 4800);
        float[] ex = RandomData.floats(1, n * (n + 1));
        float[] ey = RandomData.floats(2, (n + 1) * n);
        float[] hz = new float[n * n];
        return new Case(Grid.items(n, n), in(ex).view(n, n + 1), in(ey).view(n + 1, n), out(hz).view(n, n))
                .inJava(n, y -> {
                    for (int p = y * n; p < (y + 1) * n; p++) {
                        hz[p] -= 0.7f * (ex[p + y + 1] - ex[p + y] + ey[p + n] - ey[p]);
                    }
                });
    }

    /** Particle in cell: each particle shares its charge among the corners of its cell. */
    @Kernel
    static void deposit(WorkItem it, double charge, DoubleArray xs, DoubleArray ys, DoubleView2 density) {
        double x = xs.get(it.index());
        double y = ys.get(it.index());
        int column = (int) x;
        int row = (int) y;
        double right = x - column;
        double up = y - row;
        density.atomicAdd(row, column, charge * (1 - up) * (1 - right));
        density.atomicAdd(row, column + 1, charge * (1 - up) * right);
        density.atomicAdd(row + 1, column, charge * up * (1 - right));
        density.atomicAdd(row + 1, column + 1, charge * up * right);
    }

    static Case deposit(Sizes sizes) {
        int n = sizes.pick(900, 1 << 21, 1 << 23);
        int side = sizes.pick(12, 128, 512);
        double[] xs = RandomData.doubles(1, n, 0, side - 1);
        double[] ys = RandomData.doubles(2, n, 0, side - 1);
        double[] density = new double[side * side];
        return new Case(Grid.items(n), 0.25, in(xs), in(ys), out(density).view(side, side))
                .twinAlsoTakes(side)
                .within(1e-12)
                .inJava(n, (from, to) -> {
                    double[] own = new double[density.length];
                    for (int i = from; i < to; i++) {
                        int cell = ((int) ys[i]) * side + (int) xs[i];
                        double right = xs[i] - (int) xs[i];
                        double up = ys[i] - (int) ys[i];
                        own[cell] += 0.25 * (1 - up) * (1 - right);
                        own[cell + 1] += 0.25 * (1 - up) * right;
                        own[cell + side] += 0.25 * up * (1 - right);
                        own[cell + side + 1] += 0.25 * up * right;
                    }
                    synchronized (density) {
                        Arrays.setAll(density, cell -> density[cell] + own[cell]);
                    }
                });
    }

    /** Lattice QCD: each link's complex 3 × 3 matrix times that of its direction, with an item for each element. */
    @Kernel
    static void su3(
            WorkItem it, StructArray<Complex> links, StructArray<Complex> factors, StructArray<Complex> products) {
        int link = it.x() / 9;
        int row = it.x() % 9 / 3;
        int column = it.x() % 3;
        Complex sum = new Complex(0, 0);
        for (int k = 0; k < 3; k++) {
            sum = sum.plus(
                    links.get(9 * link + 3 * row + k).times(factors.get(9 * (link % DIRECTIONS) + 3 * k + column)));
        }
        products.set(it.x(), sum);
    }

    static Case su3(Sizes sizes) {
        int n = 9 * DIRECTIONS * sizes.pick(15, 1 << 16, 560_000);
        float[] links = RandomData.floats(1, 2 * n);
        float[] factors = RandomData.floats(2, 2 * 9 * DIRECTIONS);
        float[] products = new float[2 * n];
        return new Case(
                        Grid.items(n),
                        in(links).structs(Complex.class),
                        in(factors).structs(Complex.class),
                        out(products).structs(Complex.class))
                .inJava(n / 9, link -> {
                    for (int e = 0; e < 9; e++) {
                        float re = 0;
                        float im = 0;
                        for (int k = 0; k < 3; k++) {
                            int a = 2 * (9 * link + e / 3 * 3 + k);
                            int b = 2 * (9 * (link % DIRECTIONS) + 3 * k + e % 3);
                            re += links[a] * factors[b] - links[a + 1] * factors[b + 1];
                            im += links[a] * factors[b + 1] + links[a + 1] * factors[b];
                        }
                        products[2 * (9 * link + e)] = re;
                        products[2 * (9 * link + e) + 1] = im;
                    }
                });
    }
}
