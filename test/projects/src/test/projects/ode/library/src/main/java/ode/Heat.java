package ode;

import dev.weft.Kernel;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.Real;
import dev.weft.WorkItem;

public final class Heat {
    private Heat() {}

    @Kernel
    static <R extends Real<R>> void diffuse(WorkItem it, R rate, NumArray<R> u, NumArray<R> next) {
        long i = it.index() + 1;
        R curvature = u.load(i - 1).minus(u.load(i).times(2)).plus(u.load(i + 1));
        next.store(i, u.load(i).plus(rate.times(curvature)));
    }

    public static <R extends Real<R>> NumArray<R> step(NumArray<R> u, double rate) {
        NumArray<R> next = u.allocateLike(u.length());
        HeatKernels.diffuse(u.device(), Range.of(u.length() - 2), u.zero().valueOf(rate), u, next);
        return next;
    }
}
