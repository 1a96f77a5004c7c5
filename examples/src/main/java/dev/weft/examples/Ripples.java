package dev.weft.examples;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.FloatView2;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LaunchGraph;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.Arrays;

/** Two dippers make waves in a square tank: a loop of short launches, recorded once and replayed. */
final class Ripples {
    /** It is even, so that each round leaves the newest surface in the array that it started from. */
    static final int STEPS_A_ROUND = 10;

    /** The square of the cells that a wave crosses in a step. Above 1/2 the scheme is unstable. */
    private static final float STIFFNESS = 0.25f;

    private static final float RADIANS_A_STEP = 0.2f;

    private Ripples() {}

    /** Overwrites the surface of one step ago with that of the next. The rim stays at rest. */
    @Kernel
    static void spread(WorkItem it, FloatView2 now, FloatView2 other) {
        int x = it.x() + 1;
        int y = it.y() + 1;
        float here = now.get(y, x);
        float around = now.get(y, x - 1) + now.get(y, x + 1) + now.get(y - 1, x) + now.get(y + 1, x);
        other.set(y, x, 2 * here - other.get(y, x) + STIFFNESS * (around - 4 * here));
    }

    @Kernel
    static void dip(WorkItem it, IntArray clock, int step, FloatView2 surface) {
        long side = surface.extent(0);
        float height = FloatMath.sin(RADIANS_A_STEP * (clock.get(0) + step));
        surface.set(side / 2, side * (2 + it.x()) / 5, height);
    }

    static void round(CommandQueue queue, IntArray clock, FloatView2 even, FloatView2 odd) {
        for (int step = 0; step < STEPS_A_ROUND; step++) {
            FloatView2 now = step % 2 == 0 ? even : odd;
            FloatView2 next = step % 2 == 0 ? odd : even;
            RipplesKernels.spread(queue, Range.interior(now, 1), now, next);
            RipplesKernels.dip(queue, Range.of(2), clock, step, next);
        }
    }

    static float[] run(Device device, int side, int rounds) {
        try (FloatArray even = FloatArray.allocate(device, (long) side * side);
                FloatArray odd = even.allocateLike(even.length());
                IntArray clock = IntArray.allocate(device, 1);
                LaunchGraph graph = LaunchGraph.record(
                        device, recorder -> round(recorder, clock, even.view(side, side), odd.view(side, side)))) {
            for (int round = 0; round < rounds; round++) {
                clock.fill(round * STEPS_A_ROUND);
                device.defaultQueue().replay(graph);
            }
            return even.toArray();
        }
    }

    /** Crests are light and troughs dark, in sixteen shades of blue. */
    static Image picture(float[] surface, int side) {
        int[] pixels = new int[surface.length];
        Arrays.setAll(pixels, i -> 0xFF082850 + 0x0E0D0B * Math.clamp(Math.round(8 + 20 * surface[i]), 0, 15));
        return new Image(side, side, pixels);
    }
}
