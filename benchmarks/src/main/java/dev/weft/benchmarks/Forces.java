package dev.weft.benchmarks;

import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.Specialize;
import dev.weft.WorkItem;

/** {@link NBody}'s kernel with its force elsewhere: in a helper, or in the lambda of a template's caller. */
final class Forces {
    private Forces() {}

    interface Force {
        float pull(float dx, float dy, float dz, float mass);
    }

    @Kernel
    static void helped(WorkItem it, int n, FloatArray bodies, FloatArray accelerations) {
        accelerate(it.x(), Forces::pull, n, bodies, accelerations);
    }

    @Kernel
    static void template(WorkItem it, Force force, int n, FloatArray bodies, FloatArray accelerations) {
        accelerate(it.x(), force, n, bodies, accelerations);
    }

    @Specialize
    static Force gravity() {
        return (dx, dy, dz, mass) -> pull(dx, dy, dz, mass);
    }

    private static float pull(float dx, float dy, float dz, float mass) {
        float square = dx * dx + dy * dy + dz * dz + NBody.SOFTENING;
        return mass / (square * FloatMath.sqrt(square));
    }

    @SuppressWarnings("NarrowCalculation") // Indices are ints, as in the original.
    private static void accelerate(int i, Force force, int n, FloatArray bodies, FloatArray accelerations) {
        float x = bodies.get(4 * i);
        float y = bodies.get(4 * i + 1);
        float z = bodies.get(4 * i + 2);
        float ax = 0;
        float ay = 0;
        float az = 0;
        for (int j = 0; j < n; j++) {
            float dx = bodies.get(4 * j) - x;
            float dy = bodies.get(4 * j + 1) - y;
            float dz = bodies.get(4 * j + 2) - z;
            float pull = force.pull(dx, dy, dz, bodies.get(4 * j + 3));
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        accelerations.set(3 * i, ax);
        accelerations.set(3 * i + 1, ay);
        accelerations.set(3 * i + 2, az);
    }

    static Edit inHelper(NBody nBody) {
        return edit(
                nBody,
                "n-body, force in a helper",
                (range, in, out) -> ForcesKernels.helped(in.device(), range, nBody.n, in, out));
    }

    static Edit fromCaller(NBody nBody) {
        return edit(
                nBody,
                "n-body, a template with its caller's force",
                (range, in, out) ->
                        ForcesKernels.template(in.device(), range, ForcesKernels.gravity(), nBody.n, in, out));
    }

    private interface Launcher {
        void launch(Range range, FloatArray bodies, FloatArray accelerations);
    }

    private static Edit edit(NBody nBody, String name, Launcher launcher) {
        return new Edit(nBody, device -> {
            FloatArray in = FloatArray.of(device, nBody.bodies);
            FloatArray out = FloatArray.allocate(device, 3L * nBody.n);
            Range range = Range.of(nBody.n);
            return Contender.weft(name, device, () -> launcher.launch(range, in, out), Output.of(out));
        });
    }
}
