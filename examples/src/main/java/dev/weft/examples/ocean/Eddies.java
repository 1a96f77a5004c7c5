package dev.weft.examples.ocean;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.F64;
import dev.weft.Real;
import dev.weft.Specialize;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Taylor and Green's vortices in three dimensions, which a wind shears until they break up. */
final class Eddies {
    private static final double DURATION = 8;
    private static final int REPORTS = 8;

    private Eddies() {}

    @Specialize
    static <R extends Real<R>> Physics<R> windy(R viscosity, R wind) {
        Forcing<R> shear = (component, place, _, speed) ->
                component == Axis.X ? wind.times(place.y().sin()) : speed.valueOf(0);
        return new Physics<>(Advection.upwind(), shear, viscosity);
    }

    public static void main(String[] args) throws IOException {
        String cells = args.length > 0 ? args[0] : "48";
        String precision = args.length > 1 ? args[1] : "float";
        if (args.length > 2 || !cells.matches("[1-9][0-9]{0,2}") || !precision.matches("float|double")) {
            System.err.println("Arguments: [<cells along each axis> [float | double]]");
            System.exit(2);
        }
        Grid grid = Grid.cube(Integer.parseInt(cells), 2 * Math.PI);
        Path png = Files.createDirectories(Path.of("pictures")).resolve("ocean.png");
        try (Device device = Device.open()) {
            System.out.println(
                    "Device: " + device.info().id() + " (" + device.info().name() + ")");
            Velocity end = precision.equals("float")
                    ? run(device, new F32(0), grid, DURATION, System.out)
                    : run(device, new F64(0), grid, DURATION, System.out);
            VorticityMap.write(end, grid.nz() / 8, png);
            System.out.printf("Checksum %08x. Wrote %s%n", end.checksum(), png.toAbsolutePath());
        }
    }

    static <R extends Real<R>> Velocity run(Device device, R like, Grid grid, double duration, PrintStream progress) {
        int stepsPerReport = (int) Math.ceil(duration / REPORTS / (0.3 * grid.spacing(Axis.X)));
        try (Ocean<R> ocean = new Ocean<>(device, grid, EddiesKernels.windy(like.valueOf(0.001), like.valueOf(0.1)))) {
            ocean.start(Velocity.of(grid, Eddies::vortices));
            for (int report = 0; report < REPORTS; report++) {
                for (int step = 0; step < stepsPerReport; step++) {
                    ocean.step(duration / REPORTS / stepsPerReport);
                }
                progress.printf(
                        Locale.ROOT,
                        "time %.2f of %.2f, energy %.6f%n",
                        ocean.time(),
                        duration,
                        ocean.velocity().energy());
            }
            return ocean.velocity();
        }
    }

    private static double vortices(Axis component, double x, double y, double z) {
        return switch (component) {
            case X -> StrictMath.sin(x) * StrictMath.cos(y) * StrictMath.cos(z);
            case Y -> -StrictMath.cos(x) * StrictMath.sin(y) * StrictMath.cos(z);
            case Z -> 0;
        };
    }
}
