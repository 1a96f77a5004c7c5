package dev.weft.examples.ocean;

import dev.weft.Real;
import java.util.List;
import java.util.stream.DoubleStream;

/** A box that is periodic along every axis: how many cells it has along each, and how long it is. */
public record Grid(int nx, int ny, int nz, double lengthX, double lengthY, double lengthZ) {
    public Grid {
        if (nx < 1 || ny < 1 || nz < 1 || 3.0 * nx * ny * nz > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("A grid of " + nx + " x " + ny + " x " + nz
                    + " cells is empty, or its velocity is too large for a Java array");
        }
        if (!DoubleStream.of(lengthX, lengthY, lengthZ).allMatch(length -> length > 0 && Double.isFinite(length))) {
            throw new IllegalArgumentException(
                    "A box's lengths must be positive, but are " + List.of(lengthX, lengthY, lengthZ));
        }
    }

    public static Grid cube(int cells, double length) {
        return new Grid(cells, cells, cells, length, length, length);
    }

    public int cells() {
        return nx * ny * nz;
    }

    public int cells(Axis axis) {
        return switch (axis) {
            case X -> nx;
            case Y -> ny;
            case Z -> nz;
        };
    }

    public double spacing(Axis axis) {
        return switch (axis) {
            case X -> lengthX / nx;
            case Y -> lengthY / ny;
            case Z -> lengthZ / nz;
        };
    }

    <R extends Real<R>> Vec3<R> spacings(R like) {
        return new Vec3<>(like.valueOf(lengthX / nx), like.valueOf(lengthY / ny), like.valueOf(lengthZ / nz));
    }

    /** The cells in a unit of length, which spares kernels a division. */
    <R extends Real<R>> Vec3<R> resolutions(R like) {
        return new Vec3<>(like.valueOf(nx / lengthX), like.valueOf(ny / lengthY), like.valueOf(nz / lengthZ));
    }
}
