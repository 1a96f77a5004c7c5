package dev.weft.examples.ocean;

import dev.weft.DeviceCode;
import dev.weft.Kernel;
import dev.weft.NumOffsetView4;
import dev.weft.NumView4;
import dev.weft.Real;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import java.util.function.IntFunction;

/** The momentum equation without its pressure, in finite volumes on a staggered grid. */
@DeviceCode
record Momentum<R extends Real<R>>(Physics<R> physics, Stage<R> stage, NumOffsetView4<R> velocity) {
    /** A step of Euler's method, which counts by {@code weight} against the velocity at the start of the whole step. */
    record Stage<R extends Real<R>>(R time, R dt, R weight, Vec3<R> spacing, Vec3<R> resolution) {}

    @Kernel
    static <R extends Real<R>> void advance(
            WorkItem it,
            Physics<R> physics,
            Stage<R> stage,
            NumOffsetView4<R> start,
            NumOffsetView4<R> latest,
            NumView4<R> trial) {
        Momentum<R> momentum = new Momentum<>(physics, stage, latest);
        Cell cell = Cell.of(it);
        // All three come before any store, so that they share their loads.
        R u = momentum.next(Axis.X, cell, start);
        R v = momentum.next(Axis.Y, cell, start);
        R w = momentum.next(Axis.Z, cell, start);
        trial.store(0, cell.z(), cell.y(), cell.x(), u);
        trial.store(1, cell.z(), cell.y(), cell.x(), v);
        trial.store(2, cell.z(), cell.y(), cell.x(), w);
    }

    private R next(Axis component, Cell cell, NumOffsetView4<R> start) {
        R speed = at(component, cell);
        R acceleration = physics.forcing()
                .at(component, cell.face(component, stage.spacing()), stage.time(), speed)
                .plus(inflow(component, Axis.X, cell))
                .plus(inflow(component, Axis.Y, cell))
                .plus(inflow(component, Axis.Z, cell));
        R before = start.load(component.index, cell.z(), cell.y(), cell.x());
        return stage.weight().fma(stage.dt().fma(acceleration, speed).minus(before), before);
    }

    /** A scheme may read a value several times. Loading each once keeps the kernel small enough to get its shortcuts. */
    private R inflow(Axis component, Axis along, Cell cell) {
        int reach = physics.advection().reach();
        R[] line = velocity.zero().repeat(2 * reach + 1);
        for (@Unroll int i = 0; i < line.length; i++) {
            line[i] = at(component, cell.moved(along, i - reach));
        }
        R in = flux(component, along, cell, i -> line[reach + i]);
        R out = flux(component, along, cell.moved(along, 1), i -> line[reach + 1 + i]);
        return in.minus(out).times(stage.resolution().along(along));
    }

    /** What advection and viscosity carry through the lower face of the volume around a component. */
    private R flux(Axis component, Axis along, Cell cell, IntFunction<R> values) {
        R speed = at(along, cell).plus(at(along, cell.moved(component, -1))).times(0.5);
        R friction = physics.viscosity().times(stage.resolution().along(along));
        R viscous = friction.times(values.apply(-1).minus(values.apply(0)));
        return speed.fma(physics.advection().scheme().atFace(speed, values), viscous);
    }

    private R at(Axis component, Cell cell) {
        return velocity.load(component.index, cell.z(), cell.y(), cell.x());
    }
}
