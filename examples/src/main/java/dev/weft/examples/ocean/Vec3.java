package dev.weft.examples.ocean;

import dev.weft.DeviceCode;
import dev.weft.Real;

/** A number for each axis, such as a position. */
@DeviceCode
public record Vec3<R extends Real<R>>(R x, R y, R z) {
    public R along(Axis axis) {
        return axis == Axis.X ? x : axis == Axis.Y ? y : z;
    }
}
