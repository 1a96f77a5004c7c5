package dev.weft.algorithms.internal.fft;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Real;

/** The one kernel of all Fourier transforms. */
final class Fourier {
    private Fourier() {}

    /** A group reads all its points before it writes any, so a transform of one pass may be in place. */
    @Kernel(checked = false)
    static <R extends Real<R>> void pass(
            GroupItem it, Pass pass, Stages<R> stages, Circle<R> circle, R scale, Port<R> in, Port<R> out) {
        Sheet<R> sheet = Sheet.of(it, scale, pass.slots(), pass.shift());
        pass.load(it, in, circle, stages.length(), sheet);
        stages.run(it, sheet);
        pass.store(it, sheet, stages, scale, out);
    }
}
