package dev.weft.examples.ocean;

import dev.weft.Device;
import dev.weft.NumArray;
import dev.weft.NumOffsetView4;
import dev.weft.NumView4;
import dev.weft.Range;
import dev.weft.Real;
import dev.weft.Specialized;
import java.util.List;

/**
 * Incompressible flow in a periodic box. A step has three Runge-Kutta stages, each of which ends with a pressure solve.
 * One thread at a time may use it.
 *
 * @param <R> the precision
 */
public final class Ocean<R extends Real<R>> implements AutoCloseable {
    private final Device device;
    private final Grid grid;
    private final Specialized<Physics<R>> physics;
    private final R like;
    private final Projection<R> projection;

    // Their axes are the component, z, y and x.
    private final NumOffsetView4<R> velocity;
    private final NumOffsetView4<R> between;
    private final NumView4<R> trial;

    private double time;

    /** An ocean at rest. */
    public Ocean(Device device, Grid grid, Specialized<Physics<R>> physics) {
        int halo = physics.get().advection().reach();
        if (halo < 1 || halo > Math.min(grid.nx(), Math.min(grid.ny(), grid.nz()))) {
            throw new IllegalArgumentException("The advection's reach is " + halo
                    + ", but must be from 1 to the fewest cells along an axis of " + grid);
        }
        this.device = device;
        this.grid = grid;
        this.physics = physics;
        like = physics.get().viscosity();
        projection = new Projection<>(device, like, grid);
        velocity = field(halo).withOrigin(0, -halo, -halo, -halo);
        between = field(halo).withOrigin(0, -halo, -halo, -halo);
        trial = field(0);
    }

    private NumView4<R> field(int halo) {
        long nx = grid.nx() + 2L * halo;
        long ny = grid.ny() + 2L * halo;
        long nz = grid.nz() + 2L * halo;
        return NumArray.allocate(device, like, 3 * nz * ny * nx).view(3, nz, ny, nx);
    }

    /** Starts again at time 0, from the incompressible part of a velocity. */
    public void start(Velocity initial) {
        if (!initial.grid().equals(grid)) {
            throw new IllegalArgumentException("The velocity is on " + initial.grid() + ", but the ocean on " + grid);
        }
        Reals.write(initial.toArray(), trial.array());
        projection.apply(trial, velocity);
        time = 0;
    }

    /** Returns without waiting. To be stable, a step should carry the water less than half a cell. */
    public void step(double dt) {
        if (!(dt > 0 && Double.isFinite(dt))) {
            throw new IllegalArgumentException("A step must be positive, but is " + dt);
        }
        stage(time, dt, 1, velocity, between);
        stage(time + dt, dt, 1.0 / 4, between, between);
        stage(time + dt / 2, dt, 2.0 / 3, between, velocity);
        time += dt;
    }

    private void stage(double at, double dt, double weight, NumOffsetView4<R> from, NumOffsetView4<R> to) {
        var stage = new Momentum.Stage<>(
                like.valueOf(at), like.valueOf(dt), like.valueOf(weight), grid.spacings(like), grid.resolutions(like));
        Range cells = Range.of(grid.nx(), grid.ny(), grid.nz());
        MomentumKernels.advance(device, cells, physics, stage, velocity, from, trial);
        projection.apply(trial, to);
    }

    public double time() {
        return time;
    }

    /** Waits for the steps so far, and copies their result. */
    public Velocity velocity() {
        return Velocity.of(grid, Reals.read(velocity.interior()));
    }

    @Override
    public void close() {
        projection.close();
        List.of(velocity.view(), between.view(), trial)
                .forEach(field -> field.array().close());
    }
}
