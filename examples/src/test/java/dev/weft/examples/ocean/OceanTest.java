package dev.weft.examples.ocean;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.F64;
import dev.weft.Fp64;
import dev.weft.Real;
import dev.weft.Specialize;
import dev.weft.Specialized;
import dev.weft.test.DeviceTest;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class OceanTest {
    private static final double TURN = 2 * Math.PI;
    private static final double VISCOSITY = 0.05;
    private static final double DURATION = 0.5;
    private static final double CURRENT = 0.7;
    private static final double TIDE = 0.9;

    @Specialize
    static Physics<F32> centeredTide() {
        return new Physics<>(Advection.centered(), tide(), new F32((float) VISCOSITY));
    }

    @Specialize
    static Physics<F32> upwindTide() {
        return new Physics<>(Advection.upwind(), tide(), new F32((float) VISCOSITY));
    }

    private static Forcing<F32> tide() {
        return (_, _, time, _) -> time.cos().times(TIDE);
    }

    /**
     * Taylor and Green's exact solution, in the plane of two axes. At rest its advection would be all pressure, so a
     * current and a tide carry it along every axis.
     */
    private static Velocity vortices(Grid grid, Axis first, Axis second, double time) {
        double speed = CURRENT + TIDE * Math.sin(time);
        double moved = CURRENT * time + TIDE * (1 - Math.cos(time));
        double left = Math.exp(-2 * VISCOSITY * time);
        return Velocity.of(grid, (component, x, y, z) -> {
            Vec3<F64> place = new Vec3<>(new F64(x - moved), new F64(y - moved), new F64(z - moved));
            double a = place.along(first).value();
            double b = place.along(second).value();
            return speed
                    + (component == first ? left * Math.sin(a) * Math.cos(b) : 0)
                    - (component == second ? left * Math.cos(a) * Math.sin(b) : 0);
        });
    }

    private static double error(Device device, Specialized<Physics<F32>> physics, Axis first, Axis second, int cells) {
        ToIntFunction<Axis> along = axis -> axis == first || axis == second ? cells : 2;
        Grid grid = new Grid(
                along.applyAsInt(Axis.X), along.applyAsInt(Axis.Y), along.applyAsInt(Axis.Z), TURN, TURN, TURN);
        try (Ocean<F32> ocean = new Ocean<>(device, grid, physics)) {
            ocean.start(vortices(grid, first, second, 0));
            int steps = cells / 3;
            for (int step = 0; step < steps; step++) {
                ocean.step(DURATION / steps);
            }
            double[] exact = vortices(grid, first, second, ocean.time()).toArray();
            double[] found = ocean.velocity().toArray();
            return IntStream.range(0, exact.length)
                    .mapToDouble(i -> Math.abs(exact[i] - found[i]))
                    .max()
                    .orElseThrow();
        }
    }

    /** Other devices have the bits of {@code cpu}. */
    @Test
    void bothSchemesConvergeToTaylorAndGreenInEveryPlane() {
        try (Device device = Device.open("cpu")) {
            for (var physics : List.of(OceanTestKernels.centeredTide(), OceanTestKernels.upwindTide())) {
                for (Axis[] plane : new Axis[][] {{Axis.X, Axis.Y}, {Axis.Y, Axis.Z}, {Axis.Z, Axis.X}}) {
                    double coarse = error(device, physics, plane[0], plane[1], 18);
                    double fine = error(device, physics, plane[0], plane[1], 36);
                    String errors = coarse + " and " + fine + " in " + List.of(plane);
                    assertTrue(fine < 0.004, errors);
                    assertTrue(coarse / fine > 3.6, errors);
                }
            }
        }
    }

    @DeviceTest
    void floatsHaveOneChecksum(Device device) {
        assertMatchesCpu(device, new F32(0));
    }

    @DeviceTest
    void doublesHaveOneChecksum(Device device) {
        assumeTrue(device.info().fp64() != Fp64.NONE, "the device has no FP64");
        assumeFalse(device.info().id().equals("reference"), "it has the JVM's sine");
        assertMatchesCpu(device, new F64(0));
    }

    static <R extends Real<R>> void assertMatchesCpu(Device device, R like) {
        assumeTrue(device.info().hasExactFloats(), "the device flushes subnormals");
        try (Device cpu = Device.open("cpu")) {
            assertEquals(stirred(cpu, like).checksum(), stirred(device, like).checksum());
        }
    }

    /** Noise, on a grid whose axes all differ. */
    private static <R extends Real<R>> Velocity stirred(Device device, R like) {
        Grid grid = new Grid(6, 5, 4, 3, TURN, 2.5);
        try (Ocean<R> ocean = new Ocean<>(device, grid, EddiesKernels.windy(like.valueOf(0.01), like.valueOf(1)))) {
            ocean.start(Velocity.of(
                    grid, new Random(1).doubles(3L * grid.cells(), -1, 1).toArray()));
            ocean.step(0.1);
            ocean.step(0.05);
            return ocean.velocity();
        }
    }

    @Test
    void noCellGainsOrLosesWater() {
        try (Device device = Device.open("cpu")) {
            Velocity end = stirred(device, new F64(0));
            Grid grid = end.grid();
            assertTrue(end.energy() > 0.1, () -> "the energy is " + end.energy());
            for (int i = 0; i < grid.cells(); i++) {
                Cell cell = new Cell(i % grid.nx(), i / grid.nx() % grid.ny(), i / grid.nx() / grid.ny());
                double outflow = 0;
                for (Axis axis : Axis.values()) {
                    Cell next = cell.moved(axis, 1);
                    outflow += (end.at(axis, next.x(), next.y(), next.z()) - end.at(axis, cell.x(), cell.y(), cell.z()))
                            / grid.spacing(axis);
                }
                assertEquals(0, outflow, 1e-13, cell.toString());
            }
        }
    }

    @Test
    void theProgramShowsProgressAndDrawsTheVortices(@TempDir Path folder) throws IOException {
        var progress = new ByteArrayOutputStream();
        Path png = folder.resolve("ocean.png");
        try (Device device = Device.open("cpu")) {
            var out = new PrintStream(progress, true, StandardCharsets.UTF_8);
            VorticityMap.write(Eddies.run(device, new F32(0), Grid.cube(8, TURN), 0.08, out), 0, png);
        }
        List<String> lines = progress.toString(StandardCharsets.UTF_8).lines().toList();
        assertTrue(lines.getFirst().startsWith("time 0.01 of 0.08, energy 0.12"), lines::toString);
        assertTrue(lines.getLast().startsWith("time 0.08 of 0.08"), lines::toString);
        // The vorticity is sin x sin y, and y points up.
        BufferedImage picture = ImageIO.read(png.toFile());
        Color anticlockwise = new Color(picture.getRGB(130, 380));
        Color clockwise = new Color(picture.getRGB(390, 380));
        assertTrue(anticlockwise.getRed() > 250 && anticlockwise.getBlue() < 20, anticlockwise::toString);
        assertTrue(clockwise.getBlue() > 250 && clockwise.getRed() < 20, clockwise::toString);
    }

    @Test
    void badArgumentsAreNamed() {
        Grid grid = Grid.cube(4, 1);
        assertRefused("4 x 0 x 4 cells is empty", () -> new Grid(4, 0, 4, 1, 1, 1));
        assertRefused("too large", () -> Grid.cube(1024, 1));
        assertRefused("lengths must be positive", () -> Grid.cube(4, Double.NaN));
        assertRefused("needs 192 values, but there are 64", () -> Velocity.of(grid, new double[64]));
        try (Device device = Device.open("cpu");
                Ocean<F32> ocean = new Ocean<>(device, grid, OceanTestKernels.upwindTide())) {
            assertRefused("reach is 2", () -> new Ocean<>(device, Grid.cube(1, 1), OceanTestKernels.upwindTide()));
            assertRefused("step must be positive", () -> ocean.step(0));
            assertRefused("The velocity is on", () -> ocean.start(Velocity.of(Grid.cube(4, 2), new double[192])));
        }
    }

    private static void assertRefused(String reason, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(reason), message);
    }
}
