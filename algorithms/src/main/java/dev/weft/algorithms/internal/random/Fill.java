package dev.weft.algorithms.internal.random;

import dev.weft.F32;
import dev.weft.F64;
import dev.weft.I32;
import dev.weft.I64;
import dev.weft.Kernel;
import dev.weft.NumArray;
import dev.weft.Philox;
import dev.weft.Promoted;
import dev.weft.Real;
import dev.weft.WorkItem;

/** The kernels of random fills. An element's index is its counter. */
public final class Fill {
    private Fill() {}

    @Kernel(checked = false)
    public static <P extends Promoted<P>> void uniform(WorkItem it, NumArray<P> x, long seed) {
        P like = x.zero();
        x.store(
                it.index(),
                switch ((Promoted<?>) like) {
                    case I32 _ -> like.valueOf(Philox.uniformInt(seed, it.index()));
                    case I64 _ -> like.valueOf(Philox.uniformLong(seed, it.index()));
                    case F32 _ -> like.valueOf(Philox.uniformFloat(seed, it.index()));
                    case F64 _ -> like.valueOf(Philox.uniformDouble(seed, it.index()));
                });
    }

    @Kernel(checked = false)
    public static <R extends Real<R>> void normal(WorkItem it, NumArray<R> x, long seed) {
        R like = x.zero();
        x.store(
                it.index(),
                like instanceof F32
                        ? like.valueOf(Philox.normalFloat(seed, it.index()))
                        : like.valueOf(normalDouble(seed, it.index())));
    }

    /** Box and Muller's method, on two counters. */
    private static double normalDouble(long seed, long index) {
        double radius = Math.sqrt(-2 * Math.log(1 - Philox.uniformDouble(seed, 2 * index)));
        return radius * Math.cos(2 * Math.PI * Philox.uniformDouble(seed, 2 * index + 1));
    }
}
