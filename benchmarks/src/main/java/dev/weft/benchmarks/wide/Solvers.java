package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.DoubleArray;
import dev.weft.DoubleView2;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.SubGroup;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;

/** Steps of direct and iterative linear solvers. */
final class Solvers {
    private Solvers() {}

    /** A step of Gaussian elimination, in place, below and to the right of the pivot. */
    @Kernel
    static void gaussian(WorkItem it, int pivot, FloatArray multipliers, FloatArray pivotRow, FloatView2 a) {
        int row = pivot + 1 + it.y();
        int column = pivot + 1 + it.x();
        a.set(row, column, a.get(row, column) - multipliers.get(row) * pivotRow.get(column));
    }

    static Case gaussian(Sizes sizes) {
        int n = sizes.pick(50, 2048, 6400);
        int pivot = 10;
        int rest = n - pivot - 1;
        float[] multipliers = RandomData.floats(1, n);
        float[] pivotRow = RandomData.floats(2, n);
        float[] a = new float[n * n];
        return new Case(Grid.items(rest, rest), pivot, in(multipliers), in(pivotRow), out(a).view(n, n))
                .twinAlsoTakes(n)
                .inJava(rest, y -> {
                    int row = pivot + 1 + y;
                    for (int column = pivot + 1; column < n; column++) {
                        a[row * n + column] -= multipliers[row] * pivotRow[column];
                    }
                });
    }

    /** Half a step of the alternating-direction implicit method: a tridiagonal system down each interior column. */
    @Kernel
    static void adi(WorkItem it, double r, DoubleView2 u, DoubleView2 factors, DoubleView2 v) {
        int x = it.x() + 1;
        int rows = (int) u.extent(0);
        for (int y = 1; y < rows - 1; y++) {
            double right = r * u.get(y, x - 1) + (1 - 2 * r) * u.get(y, x) + r * u.get(y, x + 1);
            double diagonal = 1 + 2 * r - r * factors.get(y - 1, x);
            factors.set(y, x, r / diagonal);
            v.set(y, x, (right + r * v.get(y - 1, x)) / diagonal);
        }
        for (int y = rows - 2; y > 0; y--) {
            v.set(y, x, v.get(y, x) + factors.get(y, x) * v.get(y + 1, x));
        }
    }

    static Case adi(Sizes sizes) {
        int n = sizes.pick(70, 4096, 32_768);
        int rows = sizes.pick(11, 200, 200);
        double r = 0.3;
        double[] u = RandomData.doubles(1, rows * n, 0, 1);
        double[] factors = new double[u.length];
        double[] v = new double[u.length];
        return new Case(Grid.items(n - 2), r, in(u).view(rows, n), out(factors).view(rows, n), out(v).view(rows, n))
                .twinAlsoTakes(rows)
                .inJava(n - 2, (from, to) -> {
                    for (int y = 1; y < rows - 1; y++) {
                        for (int p = y * n + from + 1; p <= y * n + to; p++) {
                            double diagonal = 1 + 2 * r - r * factors[p - n];
                            factors[p] = r / diagonal;
                            v[p] = (r * u[p - 1] + (1 - 2 * r) * u[p] + r * u[p + 1] + r * v[p - n]) / diagonal;
                        }
                    }
                    for (int y = rows - 2; y > 0; y--) {
                        for (int p = y * n + from + 1; p <= y * n + to; p++) {
                            v[p] += factors[p] * v[p + n];
                        }
                    }
                });
    }

    /** The sparse product of a finite-element solver, with a sub-group for each row. */
    @Kernel(groupSize = 256)
    static void sparseRows(
            GroupItem it, IntArray starts, IntArray columns, DoubleArray values, DoubleArray x, DoubleArray y) {
        SubGroup lanes = it.subGroup();
        for (long row = it.groupIndex() * lanes.count() + lanes.index();
                row < y.length();
                row += it.groupCount() * lanes.count()) {
            double sum = 0;
            for (int k = starts.get(row) + lanes.lane(); k < starts.get(row + 1); k += lanes.size()) {
                sum += values.get(k) * x.get(columns.get(k));
            }
            sum = lanes.reduceDouble(sum, Double::sum);
            if (lanes.lane() == 0) {
                y.set(row, sum);
            }
        }
    }

    static Case sparseRows(Sizes sizes) {
        int n = sizes.pick(45, 1 << 16, 1 << 19);
        int[] starts = RandomData.starts(1, n, 24, 81);
        int[] columns = RandomData.banded(2, starts[n], n, 1000);
        double[] values = RandomData.doubles(3, starts[n], -1, 1);
        double[] x = RandomData.doubles(4, n, -1, 1);
        double[] y = new double[n];
        return new Case(Grid.warps(n), in(starts), in(columns), in(values), in(x), out(y))
                .within(1e-12)
                .inJava(n, row -> {
                    double sum = 0;
                    for (int k = starts[row]; k < starts[row + 1]; k++) {
                        sum += values[k] * x[columns[k]];
                    }
                    y[row] = sum;
                });
    }
}
