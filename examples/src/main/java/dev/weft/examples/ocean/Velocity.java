package dev.weft.examples.ocean;

import dev.weft.F64;
import java.util.Arrays;

/** The velocity in a box at one moment, on the host. Each component lies on the cells' lower faces along its axis. */
public final class Velocity {
    private final Grid grid;
    private final double[] values;

    /** A velocity as a formula. For the same bits on every host, use {@link StrictMath}. */
    public interface Formula {
        double at(Axis component, double x, double y, double z);
    }

    private Velocity(Grid grid, double[] values) {
        this.grid = grid;
        this.values = values;
    }

    /** From values whose axes are the component, z, y and x. */
    public static Velocity of(Grid grid, double[] values) {
        if (values.length != 3 * grid.cells()) {
            throw new IllegalArgumentException(
                    grid + " needs " + 3 * grid.cells() + " values, but there are " + values.length);
        }
        return new Velocity(grid, values.clone());
    }

    public static Velocity of(Grid grid, Formula formula) {
        Vec3<F64> spacing = grid.spacings(new F64(0));
        double[] values = new double[3 * grid.cells()];
        for (Axis component : Axis.values()) {
            for (int i = 0; i < grid.cells(); i++) {
                Cell cell = new Cell(i % grid.nx(), i / grid.nx() % grid.ny(), i / grid.nx() / grid.ny());
                Vec3<F64> place = cell.face(component, spacing);
                values[component.index * grid.cells() + i] = formula.at(
                        component,
                        place.x().value(),
                        place.y().value(),
                        place.z().value());
            }
        }
        return new Velocity(grid, values);
    }

    public Grid grid() {
        return grid;
    }

    /** Indices wrap round the box. */
    public double at(Axis component, int x, int y, int z) {
        int plane = component.index * grid.nz() + Math.floorMod(z, grid.nz());
        return values[(plane * grid.ny() + Math.floorMod(y, grid.ny())) * grid.nx() + Math.floorMod(x, grid.nx())];
    }

    public double[] toArray() {
        return values.clone();
    }

    /** The mean kinetic energy of a unit of mass. */
    public double energy() {
        return Arrays.stream(values).map(speed -> speed * speed / 2).sum() / grid.cells();
    }

    /** Of every bit. */
    public int checksum() {
        return Arrays.hashCode(values);
    }
}
