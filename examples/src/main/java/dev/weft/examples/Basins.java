package dev.weft.examples;

import dev.weft.Device;
import dev.weft.Specialize;
import dev.weft.examples.Newton.Equation;
import java.awt.Color;
import java.util.Arrays;

/** A caller of {@link Newton}: it colours each point of the plane by the root that it leads to. */
final class Basins {
    private Basins() {}

    /** z to the power of n, less 1. */
    @Specialize
    static Equation rootsOfOne(int n) {
        return z -> {
            Complex power = z;
            for (int i = 1; i < n; i++) {
                power = power.times(z);
            }
            return power.plus(-1);
        };
    }

    static Complex[] run(Device device, int n, int side) {
        return Newton.solve(device, BasinsKernels.rootsOfOne(n), grid(side));
    }

    /** The middles of the cells of a square from -1.5 to 1.5, row by row. */
    private static Complex[] grid(int side) {
        Complex[] points = new Complex[side * side];
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                points[y * side + x] = new Complex(3 * (x + 0.5f) / side - 1.5f, 1.5f - 3 * (y + 0.5f) / side);
            }
        }
        return points;
    }

    static Image picture(Complex[] ends, int n, int side) {
        return new Image(
                side, side, Arrays.stream(ends).mapToInt(z -> color(z, n)).toArray());
    }

    /** A hue for each root, and black for a point that has reached none. */
    private static int color(Complex z, int n) {
        boolean arrived = Math.abs(StrictMath.hypot(z.re(), z.im()) - 1) < 0.001;
        long root = Math.round(StrictMath.atan2(z.im(), z.re()) / (2 * Math.PI) * n);
        return arrived ? Color.HSBtoRGB(0.58f + (float) Math.floorMod(root, n) / n, 0.6f, 0.9f) : Image.OPAQUE;
    }
}
