package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.DoubleArray;
import dev.weft.DoubleView2;
import dev.weft.DoubleView3;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import java.util.Arrays;

/** Monte Carlo neutron transport. */
final class Neutrons {
    private static final int CHANNELS = 5;
    private static final int CELLS = 1024;

    private Neutrons() {}

    /** A material's cross sections at an energy: a search and an interpolation in the table of each of its nuclides. */
    @Kernel
    static void crossSections(
            WorkItem it,
            DoubleArray energies,
            IntArray materials,
            IntArray starts,
            IntArray nuclides,
            DoubleArray densities,
            DoubleView2 grids,
            DoubleView3 tables,
            DoubleView2 result) {
        double energy = energies.get(it.index());
        int material = materials.get(it.index());
        double[] sums = new double[CHANNELS];
        for (int k = starts.get(material); k < starts.get(material + 1); k++) {
            int nuclide = nuclides.get(k);
            int low = 0;
            int high = (int) grids.extent(1) - 1;
            while (high - low > 1) {
                int middle = (low + high) >>> 1;
                if (grids.get(nuclide, middle) > energy) {
                    high = middle;
                } else {
                    low = middle;
                }
            }
            double t = (energy - grids.get(nuclide, low)) / (grids.get(nuclide, high) - grids.get(nuclide, low));
            for (int c = 0; c < CHANNELS; c++) {
                double below = tables.get(nuclide, low, c);
                sums[c] += densities.get(k) * (below + t * (tables.get(nuclide, high, c) - below));
            }
        }
        for (int c = 0; c < CHANNELS; c++) {
            result.set(it.index(), c, sums[c]);
        }
    }

    static Case crossSections(Sizes sizes) {
        int n = sizes.pick(100, 1 << 15, 1 << 19);
        int kinds = 68;
        int points = sizes.pick(20, 4000, 4000);
        double[] energies = RandomData.doubles(1, n, 1, points - 1);
        int[] materials = RandomData.ints(2, n, 0, 12);
        int[] starts = RandomData.starts(3, 12, 4, 34);
        int[] nuclides = RandomData.ints(4, starts[12], 0, kinds);
        double[] densities = RandomData.doubles(5, starts[12], 0, 1);
        double[] grids = RandomData.doubles(6, kinds * points, 0, 0.9);
        Arrays.setAll(grids, i -> grids[i] + i % points);
        double[] tables = RandomData.doubles(7, kinds * points * CHANNELS, 0, 1);
        double[] result = new double[n * CHANNELS];
        return new Case(
                        Grid.items(n),
                        in(energies),
                        in(materials),
                        in(starts),
                        in(nuclides),
                        in(densities),
                        in(grids).view(kinds, points),
                        in(tables).view(kinds, points, CHANNELS),
                        out(result).view(n, CHANNELS))
                .twinAlsoTakes(points)
                .inJava(n, i -> {
                    double[] sums = new double[CHANNELS];
                    for (int k = starts[materials[i]]; k < starts[materials[i] + 1]; k++) {
                        int found = Arrays.binarySearch(
                                grids, nuclides[k] * points, (nuclides[k] + 1) * points, energies[i]);
                        int low = found < 0 ? -found - 2 : found;
                        double t = (energies[i] - grids[low]) / (grids[low + 1] - grids[low]);
                        for (int c = 0; c < CHANNELS; c++) {
                            double below = tables[low * CHANNELS + c];
                            sums[c] += densities[k] * (below + t * (tables[(low + 1) * CHANNELS + c] - below));
                        }
                    }
                    System.arraycopy(sums, 0, result, i * CHANNELS, CHANNELS);
                });
    }

    /** Follows each neutron through a slab until it leaves or is absorbed, and counts where. */
    @Kernel
    static void transport(WorkItem it, double thickness, double absorption, IntArray absorbed) {
        int cell = fate(it.index(), thickness, absorption);
        if (cell >= 0) {
            absorbed.atomicAdd(cell, 1);
        }
    }

    private static int fate(long neutron, double thickness, double absorption) {
        long state = (neutron + 1) * 0x9E3779B97F4A7C15L;
        double x = 0;
        double direction = 1;
        while (true) {
            state = advance(state);
            x -= direction * Math.log(1 - uniform(state));
            if (x < 0 || x >= thickness) {
                return -1;
            }
            state = advance(state);
            if (uniform(state) < absorption) {
                return (int) (x / thickness * CELLS);
            }
            state = advance(state);
            direction = 2 * uniform(state) - 1;
        }
    }

    private static long advance(long state) {
        return state * 6364136223846793005L + 1442695040888963407L;
    }

    private static double uniform(long state) {
        return (double) (state >>> 11) * 0x1p-53;
    }

    static Case transport(Sizes sizes) {
        int n = sizes.pick(300, 1 << 18, 1 << 22);
        int[] absorbed = new int[CELLS];
        return new Case(Grid.items(n), 10.0, 0.1, out(absorbed)).inJava(n, (from, to) -> {
            int[] own = new int[1 + CELLS];
            for (int neutron = from; neutron < to; neutron++) {
                own[1 + fate(neutron, 10, 0.1)]++;
            }
            synchronized (absorbed) {
                Arrays.setAll(absorbed, cell -> absorbed[cell] + own[1 + cell]);
            }
        });
    }
}
