package dev.weft.examples.ocean;

import dev.weft.DeviceCode;
import dev.weft.Real;
import dev.weft.WorkItem;

/** The indices of a cell. Each component of its velocity lies on its lower face along that axis. */
@DeviceCode
record Cell(int x, int y, int z) {
    static Cell of(WorkItem it) {
        return new Cell(it.x(), it.y(), it.z());
    }

    Cell moved(Axis axis, int by) {
        return new Cell(axis == Axis.X ? x + by : x, axis == Axis.Y ? y + by : y, axis == Axis.Z ? z + by : z);
    }

    /** The same cell of a periodic box, for one that is less than a box away. */
    Cell wrapped(int nx, int ny, int nz) {
        return new Cell((x + nx) % nx, (y + ny) % ny, (z + nz) % nz);
    }

    /** Where a component of the velocity lies. */
    <R extends Real<R>> Vec3<R> face(Axis component, Vec3<R> spacing) {
        return new Vec3<>(
                spacing.x().times(component == Axis.X ? x : x + 0.5f),
                spacing.y().times(component == Axis.Y ? y : y + 0.5f),
                spacing.z().times(component == Axis.Z ? z : z + 0.5f));
    }
}
