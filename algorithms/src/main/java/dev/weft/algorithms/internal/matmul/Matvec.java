package dev.weft.algorithms.internal.matmul;

import dev.weft.CommandQueue;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.NumArray;
import dev.weft.NumView2;
import dev.weft.Real;
import dev.weft.Summand;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.reduce.Folds;
import dev.weft.algorithms.internal.reduce.Reducer;
import dev.weft.algorithms.internal.scratch.Scratch;

/** Products of a matrix and a vector. */
public final class Matvec {
    private Matvec() {}

    public static <N extends Summand<N, S>, S extends Real<S>> void run(
            Arguments call, NumView2<N> a, NumArray<S> x, NumArray<S> y) {
        call.array("a", a.array())
                .array("x", x, a.extent(1))
                .array("y", y, a.extent(0))
                .apart("y", y, "x", x);
        if (Copier.mayOverlap(a.untyped(), y.view(y.length()).untyped())) {
            throw call.refusal("y must not overlap a.");
        }
        if (y.length() == 0) {
            return;
        }
        CommandQueue queue = call.queue();
        DeviceProfile device = DeviceProfile.of(queue);
        try (Scratch scratch = new Scratch(queue)) {
            NumArray<N> matrix = a.array();
            Layout layout = Layout.of(a.untyped());
            if (device.denseReads() && !layout.isDense()) {
                matrix = scratch.like(matrix, a.size());
                Copier.copy(queue, a.array(), layout, matrix, layout.dense());
                layout = layout.dense();
            }
            RowPass pass = RowPass.of(layout, matrix.offset(), x.offset());
            NumArray<S> sums = pass.parts() == 1 ? y : scratch.like(y, y.length() * pass.parts());
            MatvecKernels.multiply(queue, device.range(pass.groups()), pass, matrix, x, sums);
            if (pass.parts() > 1) {
                Reducer.rows(queue, Folds.<S, S>sum(sums), sums, y);
            }
        }
    }

    @Kernel(checked = false)
    static <N extends Summand<N, S>, S extends Real<S>> void multiply(
            GroupItem it, RowPass pass, NumArray<N> a, NumArray<S> x, NumArray<S> sums) {
        pass.multiply(it, a, x, it.localArray(x.zero(), pass.height() * RowPass.PITCH), sums);
    }
}
