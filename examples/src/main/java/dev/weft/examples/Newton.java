package dev.weft.examples;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.Specialized;
import dev.weft.StructArray;
import dev.weft.WorkItem;

/** A library that finds roots by Newton's method. It is compiled without knowing the function, which its caller gives. */
final class Newton {
    private static final int STEPS = 40;

    /** The distance over which the slope is measured. */
    private static final float NUDGE = 1f / 1024;

    private Newton() {}

    interface Equation {
        Complex at(Complex z);
    }

    @Kernel
    static void improve(WorkItem it, Equation f, StructArray<Complex> guesses) {
        Complex z = guesses.get(it.index());
        for (int step = 0; step < STEPS; step++) {
            Complex value = f.at(z);
            Complex slope = f.at(z.plus(NUDGE)).minus(value).times(1 / NUDGE);
            z = z.minus(value.over(slope));
        }
        guesses.set(it.index(), z);
    }

    /** Where the method ends from each guess. That is a root, unless the guess is one of the few that lead to none. */
    static Complex[] solve(Device device, Specialized<Equation> f, Complex[] guesses) {
        try (StructArray<Complex> points = StructArray.of(device, guesses)) {
            NewtonKernels.improve(device, Range.over(points), f, points);
            return points.toArray();
        }
    }
}
