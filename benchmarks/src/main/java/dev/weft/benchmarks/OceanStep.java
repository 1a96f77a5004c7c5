package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.F64;
import dev.weft.Real;
import dev.weft.Specialize;
import dev.weft.examples.ocean.Advection;
import dev.weft.examples.ocean.Axis;
import dev.weft.examples.ocean.Grid;
import dev.weft.examples.ocean.Ocean;
import dev.weft.examples.ocean.Physics;
import dev.weft.examples.ocean.Velocity;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** A step of the examples' {@link Ocean} in a cube, with upwind advection and a wind. It starts from noise. */
final class OceanStep implements Problem {
    static final double LENGTH = 2 * Math.PI;
    static final double VISCOSITY = 0.001;
    static final double WIND = 0.1;

    final int side;
    final boolean wide;
    final double dt;
    final float[] noise;

    OceanStep(int side, boolean wide) {
        this.side = side;
        this.wide = wide;
        dt = 0.2 * LENGTH / side;
        noise = RandomData.floats(36, 3 * side * side * side);
    }

    @Specialize
    static <R extends Real<R>> Physics<R> windy(R viscosity) {
        return new Physics<>(
                Advection.upwind(),
                (component, place, _, speed) ->
                        component == Axis.X ? place.y().sin().times(WIND) : speed.valueOf(0),
                viscosity);
    }

    private double[] start() {
        return IntStream.range(0, noise.length).mapToDouble(i -> noise[i]).toArray();
    }

    @Override
    public Work work() {
        return new Work(1e-6 * side * side * side, "M cell updates/s");
    }

    @Override
    public Expected expected() {
        var plain = new PlainOcean(side);
        return Expected.within(wide ? 1e-6 : 1e-4, Element.toFloats(plain.step(plain.projected(start()), dt)));
    }

    @Override
    public List<Contender> onWeft(Device device) {
        return List.of(wide ? contender(device, new F64(VISCOSITY)) : contender(device, new F32((float) VISCOSITY)));
    }

    private <R extends Real<R>> Contender contender(Device device, R viscosity) {
        Grid grid = Grid.cube(side, LENGTH);
        Ocean<R> ocean = new Ocean<>(device, grid, OceanStepKernels.windy(viscosity));
        var velocity = new Output(
                () -> ocean.start(Velocity.of(grid, start())),
                () -> MemorySegment.ofArray(Element.toFloats(ocean.velocity().toArray())));
        return Contender.weft(
                "ocean, " + side + "³ " + (wide ? "doubles" : "floats"), device, () -> ocean.step(dt), velocity);
    }
}
