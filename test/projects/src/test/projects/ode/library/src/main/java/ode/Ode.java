package ode;

import dev.weft.DoubleArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.Specialized;
import dev.weft.WorkItem;

public final class Ode {
    private Ode() {}

    @Kernel
    static void step(WorkItem it, Rhs f, double t, double dt, DoubleArray y) {
        double now = y.get(it.index());
        y.set(it.index(), now + dt * f.at(t, now));
    }

    public static void solve(Specialized<Rhs> f, double dt, int steps, DoubleArray y) {
        for (int i = 0; i < steps; i++) {
            OdeKernels.step(y.device(), Range.over(y), f, i * dt, dt, y);
        }
    }

    @Kernel
    static void slope(WorkItem it, Rhs f, double t, DoubleArray y, DoubleArray out) {
        out.set(it.index(), f.at(t, y.get(it.index())));
    }

    public static double[] slopes(Specialized<Rhs> f, double t, DoubleArray y) {
        try (DoubleArray out = DoubleArray.allocate(y.device(), y.length())) {
            OdeKernels.slope(y.device(), Range.over(y), f, t, y, out);
            return out.toArray();
        }
    }
}
