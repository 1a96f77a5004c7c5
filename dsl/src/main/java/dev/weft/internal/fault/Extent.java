package dev.weft.internal.fault;

/** A size on each axis. */
public record Extent(long x, long y, long z) {
    public long on(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    public long product() {
        return x * y * z;
    }
}
