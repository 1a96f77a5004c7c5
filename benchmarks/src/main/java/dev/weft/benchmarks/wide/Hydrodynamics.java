package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.DoubleArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import java.util.Arrays;

/** Steps of shock hydrodynamics. */
final class Hydrodynamics {
    private static final int CORNERS = 8;

    private Hydrodynamics() {}

    /** The equation of state: pressure and the speed of sound, from density and energy. */
    @Kernel
    static void idealGas(
            WorkItem it,
            double gamma,
            DoubleArray density,
            DoubleArray energy,
            DoubleArray pressure,
            DoubleArray soundSpeed) {
        long i = it.index();
        pressure.set(i, (gamma - 1) * density.get(i) * energy.get(i));
        soundSpeed.set(i, Math.sqrt(gamma * pressure.get(i) / density.get(i)));
    }

    static Case idealGas(Sizes sizes) {
        int n = sizes.pick(1001, 1 << 21, 10_000_000);
        double gamma = 1.4;
        double[] density = RandomData.doubles(1, n, 0.2, 1);
        double[] energy = RandomData.doubles(2, n, 1, 2.5);
        double[] pressure = new double[n];
        double[] soundSpeed = new double[n];
        return new Case(Grid.items(n), gamma, in(density), in(energy), out(pressure), out(soundSpeed))
                .inJava(n, (from, to) -> {
                    for (int i = from; i < to; i++) {
                        pressure[i] = (gamma - 1) * density[i] * energy[i];
                        soundSpeed[i] = Math.sqrt(gamma * pressure[i] / density[i]);
                    }
                });
    }

    /** Gathers the corners of each hexahedron, and finds its volume. */
    @Kernel
    static void hexVolumes(
            WorkItem it, IntArray corners, DoubleArray xs, DoubleArray ys, DoubleArray zs, DoubleArray volumes) {
        double[] x = new double[CORNERS];
        double[] y = new double[CORNERS];
        double[] z = new double[CORNERS];
        for (int c = 0; c < CORNERS; c++) {
            int node = corners.get(CORNERS * it.index() + c);
            x[c] = xs.get(node);
            y[c] = ys.get(node);
            z[c] = zs.get(node);
        }
        volumes.set(it.index(), volume(x, y, z));
    }

    /** Six tetrahedra around the diagonal from corner 0 to corner 7. */
    private static double volume(double[] x, double[] y, double[] z) {
        return (triple(x, y, z, 1, 3)
                        + triple(x, y, z, 3, 2)
                        + triple(x, y, z, 2, 6)
                        + triple(x, y, z, 6, 4)
                        + triple(x, y, z, 4, 5)
                        + triple(x, y, z, 5, 1))
                / 6;
    }

    private static double triple(double[] x, double[] y, double[] z, int a, int b) {
        return (x[7] - x[0]) * ((y[a] - y[0]) * (z[b] - z[0]) - (z[a] - z[0]) * (y[b] - y[0]))
                + (y[7] - y[0]) * ((z[a] - z[0]) * (x[b] - x[0]) - (x[a] - x[0]) * (z[b] - z[0]))
                + (z[7] - z[0]) * ((x[a] - x[0]) * (y[b] - y[0]) - (y[a] - y[0]) * (x[b] - x[0]));
    }

    static Case hexVolumes(Sizes sizes) {
        int side = sizes.pick(7, 80, 172);
        int edge = side + 1;
        int n = side * side * side;
        int[] corners = new int[CORNERS * n];
        Arrays.parallelSetAll(corners, k -> {
            int cell = k / CORNERS;
            return ((cell / side / side + k / 4 % 2) * edge + cell / side % side + k / 2 % 2) * edge
                    + cell % side
                    + k % 2;
        });
        double[] xs = coordinates(1, edge, 1);
        double[] ys = coordinates(2, edge, edge);
        double[] zs = coordinates(3, edge, edge * edge);
        double[] volumes = new double[n];
        return new Case(Grid.items(n), in(corners), in(xs), in(ys), in(zs), out(volumes)).inJava(n, (from, to) -> {
            double[][] points = new double[3][CORNERS];
            for (int i = from; i < to; i++) {
                for (int c = 0; c < CORNERS; c++) {
                    int node = corners[CORNERS * i + c];
                    points[0][c] = xs[node];
                    points[1][c] = ys[node];
                    points[2][c] = zs[node];
                }
                volumes[i] = volume(points[0], points[1], points[2]);
            }
        });
    }

    /** Along one axis of a distorted cubic mesh. */
    private static double[] coordinates(long seed, int edge, int stride) {
        double[] values = RandomData.doubles(seed, edge * edge * edge, -0.2, 0.2);
        Arrays.parallelSetAll(values, node -> values[node] + (node / stride % edge));
        return values;
    }
}
