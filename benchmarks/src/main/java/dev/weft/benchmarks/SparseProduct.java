package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.Arrays;
import java.util.List;

/** A square matrix in compressed rows, times a vector. A row's entries lie at random in a band around the diagonal. */
final class SparseProduct implements Problem {
    private static final int SHORTEST_ROW = 8;
    private static final int LONGEST_ROW = 24;
    private static final int HALF_BAND = 2048;

    final int rows;
    final int[] rowStarts;
    final int[] columns;
    final float[] values;
    final float[] x;

    SparseProduct(int rows) {
        this.rows = rows;
        rowStarts = RandomData.ints(12, rows + 1, SHORTEST_ROW, LONGEST_ROW + 1);
        rowStarts[0] = 0;
        Arrays.parallelPrefix(rowStarts, Integer::sum);
        columns = RandomData.ints(13, rowStarts[rows], -HALF_BAND, HALF_BAND);
        Parallel.loop(rows, (from, to) -> {
            for (int row = from; row < to; row++) {
                for (int k = rowStarts[row]; k < rowStarts[row + 1]; k++) {
                    columns[k] = Math.floorMod(row + columns[k], rows);
                }
                Arrays.sort(columns, rowStarts[row], rowStarts[row + 1]);
            }
        });
        values = RandomData.floats(14, columns.length);
        x = RandomData.floats(15, rows);
    }

    @Kernel
    static void multiply(
            WorkItem it, IntArray rowStarts, IntArray columns, FloatArray values, FloatArray x, FloatArray y) {
        int row = it.x();
        int end = rowStarts.get(row + 1);
        float sum = 0;
        for (int k = rowStarts.get(row); k < end; k++) {
            sum += values.get(k) * x.get(columns.get(k));
        }
        y.set(row, sum);
    }

    @Override
    public Work work() {
        return Work.moving(2L * values.length + 3L * rows);
    }

    @Override
    public Expected expected() {
        float[] y = new float[rows];
        for (int row = 0; row < rows; row++) {
            for (int k = rowStarts[row]; k < rowStarts[row + 1]; k++) {
                y[row] += values[k] * x[columns[k]];
            }
        }
        return Expected.exactly(y);
    }

    @Override
    public List<Contender> onWeft(Device device) {
        return List.of(contender("sparse matrix × vector", device, SparseProductKernels::multiply));
    }

    Edit edited(String name, Launcher kernel) {
        return new Edit(this, device -> contender(name, device, kernel));
    }

    interface Launcher {
        void launch(
                Device device,
                Range range,
                IntArray rowStarts,
                IntArray columns,
                FloatArray values,
                FloatArray x,
                FloatArray y);
    }

    private Contender contender(String name, Device device, Launcher kernel) {
        IntArray rowStarts = IntArray.of(device, this.rowStarts);
        IntArray columns = IntArray.of(device, this.columns);
        FloatArray values = FloatArray.of(device, this.values);
        FloatArray x = FloatArray.of(device, this.x);
        FloatArray y = FloatArray.allocate(device, rows);
        Range range = Range.of(rows);
        Runnable launch = () -> kernel.launch(device, range, rowStarts, columns, values, x, y);
        return Contender.weft(name, device, launch, Output.of(y));
    }
}
