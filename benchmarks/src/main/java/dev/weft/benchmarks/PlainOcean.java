package dev.weft.benchmarks;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** The method of {@link OceanStep} in plain Java and doubles, to check results. A velocity's axes are the component, z, y and x. */
final class PlainOcean {
    private final int side;
    private final int cells;
    private final int[] strides;
    private final double spacing;

    PlainOcean(int side) {
        this.side = side;
        cells = side * side * side;
        strides = new int[] {1, side, side * side};
        spacing = OceanStep.LENGTH / side;
    }

    double[] step(double[] start, double dt) {
        double[] latest = start;
        for (double weight : new double[] {1, 1.0 / 4, 2.0 / 3}) {
            double[] u = latest;
            latest = projected(field(
                    3 * cells, i -> (1 - weight) * start[i] + weight * (u[i] + dt * acceleration(u, i))));
        }
        return latest;
    }

    private double acceleration(double[] u, int i) {
        double sum = i < cells ? OceanStep.WIND * Math.sin((coordinate(i, 1) + 0.5) * spacing) : 0;
        for (int axis = 0; axis < 3; axis++) {
            sum += (flux(u, i, axis) - flux(u, moved(i, axis, 1), axis)) / spacing;
        }
        return sum;
    }

    private double flux(double[] u, int i, int axis) {
        int carrier = axis * cells + i % cells;
        double speed = (u[carrier] + u[moved(carrier, i / cells, -1)]) / 2;
        double below = u[moved(i, axis, -1)];
        double carried = speed > 0
                ? (5 * below + 2 * u[i] - u[moved(i, axis, -2)]) / 6
                : (2 * below + 5 * u[i] - u[moved(i, axis, 1)]) / 6;
        return speed * carried - OceanStep.VISCOSITY * (u[i] - below) / spacing;
    }

    double[] projected(double[] u) {
        double[] spectrum = field(2 * cells, i -> i % 2 == 0 ? divergence(u, i / 2) : 0);
        PlainFft.transform(spectrum, -1, side, side, side);
        double[] pressure = field(2 * cells, i -> i < 2 ? 0 : spectrum[i] / laplacian(i / 2) / cells);
        PlainFft.transform(pressure, 1, side, side, side);
        return field(
                3 * cells,
                i -> u[i] - (pressure[2 * (i % cells)] - pressure[2 * moved(i % cells, i / cells, -1)]) / spacing);
    }

    private double divergence(double[] u, int cell) {
        double sum = 0;
        for (int axis = 0; axis < 3; axis++) {
            sum += (u[moved(axis * cells + cell, axis, 1)] - u[axis * cells + cell]) / spacing;
        }
        return sum;
    }

    /** The factor by which the second differences multiply a wave. */
    private double laplacian(int wave) {
        double sum = 0;
        for (int axis = 0; axis < 3; axis++) {
            sum += (2 * Math.cos(2 * Math.PI * coordinate(wave, axis) / side) - 2) / (spacing * spacing);
        }
        return sum;
    }

    private int coordinate(int i, int axis) {
        return i / strides[axis] % side;
    }

    private int moved(int i, int axis, int by) {
        int from = coordinate(i, axis);
        return i + (Math.floorMod(from + by, side) - from) * strides[axis];
    }

    private static double[] field(int length, IntToDoubleFunction value) {
        double[] values = new double[length];
        Arrays.parallelSetAll(values, value);
        return values;
    }
}
