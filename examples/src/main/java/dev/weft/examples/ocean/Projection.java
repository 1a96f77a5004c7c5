package dev.weft.examples.ocean;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.NumArray;
import dev.weft.NumOffsetView4;
import dev.weft.NumView3;
import dev.weft.NumView4;
import dev.weft.Range;
import dev.weft.Real;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.algorithms.Fft;
import java.util.List;

/** Makes a velocity incompressible, by finding the pressure with Fourier transforms and taking its gradient away. */
final class Projection<R extends Real<R>> implements AutoCloseable {
    private final Device device;
    private final Vec3<R> resolution;
    private final Fft<R> fft;
    private final NumView3<R> pressure;
    private final NumView4<R> spectrum;
    private final Waves<R> waves;

    /** For each wave along each axis, minus the factor by which a second difference multiplies it. */
    record Waves<R extends Real<R>>(NumArray<R> x, NumArray<R> y, NumArray<R> z) {}

    Projection(Device device, R like, Grid grid) {
        this.device = device;
        resolution = grid.resolutions(like);
        fft = Fft.plan(device, like, grid.nz(), grid.ny(), grid.nx());
        pressure = NumArray.allocate(device, like, grid.cells()).view(grid.nz(), grid.ny(), grid.nx());
        int stored = grid.nx() / 2 + 1;
        spectrum = NumArray.allocate(device, like, 2L * grid.nz() * grid.ny() * stored)
                .view(grid.nz(), grid.ny(), stored, 2);
        waves = new Waves<>(waves(like, grid, Axis.X), waves(like, grid, Axis.Y), waves(like, grid, Axis.Z));
    }

    private NumArray<R> waves(R like, Grid grid, Axis axis) {
        double[] factors = new double[grid.cells(axis)];
        for (int k = 0; k < factors.length; k++) {
            double slope = 2 * StrictMath.sin(Math.PI * k / factors.length) / grid.spacing(axis);
            factors[k] = slope * slope;
        }
        NumArray<R> array = NumArray.allocate(device, like, factors.length);
        Reals.write(factors, array);
        return array;
    }

    /** Sets {@code out}, with its halo, to the incompressible part of {@code trial}. */
    void apply(NumView4<R> trial, NumOffsetView4<R> out) {
        ProjectionKernels.divergence(device, Range.over(pressure.untyped()), resolution, trial, pressure);
        fft.forwardReal(pressure, spectrum);
        ProjectionKernels.solve(device, lastThreeAxes(spectrum.permuted(3, 0, 1, 2)), waves, spectrum);
        fft.inverseReal(spectrum, pressure);
        ProjectionKernels.correct(device, lastThreeAxes(out.view()), resolution, trial, pressure, out);
    }

    private static Range lastThreeAxes(NumView4<?> view) {
        return Range.of(view.extent(3), view.extent(2), view.extent(1));
    }

    @Kernel
    static <R extends Real<R>> void divergence(WorkItem it, Vec3<R> resolution, NumView4<R> trial, NumView3<R> out) {
        int x = it.x();
        int y = it.y();
        int z = it.z();
        Cell above = new Cell(x + 1, y + 1, z + 1).wrapped(it.sizeX(), it.sizeY(), it.sizeZ());
        R du = trial.load(0, z, y, above.x()).minus(trial.load(0, z, y, x));
        R dv = trial.load(1, z, above.y(), x).minus(trial.load(1, z, y, x));
        R dw = trial.load(2, above.z(), y, x).minus(trial.load(2, z, y, x));
        out.store(z, y, x, du.fma(resolution.x(), dv.fma(resolution.y(), dw.times(resolution.z()))));
    }

    @Kernel
    static <R extends Real<R>> void solve(WorkItem it, Waves<R> waves, NumView4<R> spectrum) {
        R sum = waves.x()
                .load(it.x())
                .plus(waves.y().load(it.y()))
                .plus(waves.z().load(it.z()));
        // The mean pressure is arbitrary.
        R factor = sum.equalTo(0) ? sum : sum.valueOf(-1).div(sum);
        for (@Unroll int part = 0; part < 2; part++) {
            R value = spectrum.load(it.z(), it.y(), it.x(), part);
            spectrum.store(it.z(), it.y(), it.x(), part, value.times(factor));
        }
    }

    /** Runs over the halo too, where it repeats the work of the opposite side, and so saves a pass. */
    @Kernel
    static <R extends Real<R>> void correct(
            WorkItem it, Vec3<R> resolution, NumView4<R> trial, NumView3<R> pressure, NumOffsetView4<R> out) {
        int nx = (int) pressure.extent(2);
        int ny = (int) pressure.extent(1);
        int nz = (int) pressure.extent(0);
        Cell to = new Cell(it.x() + out.origin(3), it.y() + out.origin(2), it.z() + out.origin(1));
        Cell from = to.wrapped(nx, ny, nz);
        int x = from.x();
        int y = from.y();
        int z = from.z();
        Cell below = new Cell(x - 1, y - 1, z - 1).wrapped(nx, ny, nz);
        R own = pressure.load(z, y, x);
        R u = pressure.load(z, y, below.x()).minus(own).fma(resolution.x(), trial.load(0, z, y, x));
        R v = pressure.load(z, below.y(), x).minus(own).fma(resolution.y(), trial.load(1, z, y, x));
        R w = pressure.load(below.z(), y, x).minus(own).fma(resolution.z(), trial.load(2, z, y, x));
        out.store(0, to.z(), to.y(), to.x(), u);
        out.store(1, to.z(), to.y(), to.x(), v);
        out.store(2, to.z(), to.y(), to.x(), w);
    }

    @Override
    public void close() {
        fft.close();
        List.of(pressure.array(), spectrum.array(), waves.x(), waves.y(), waves.z())
                .forEach(NumArray::close);
    }
}
