package dev.weft.algorithms.internal.move;

import dev.weft.ArrayView;
import dev.weft.CommandQueue;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.List;

/** Copies between layouts of one shape, in arrays of one type. */
public final class Copier {
    /** A narrower matrix would leave most of a square empty. */
    private static final int NARROWEST_TRANSPOSED = 8;

    private Copier() {}

    /** Each array is that of the view after it. */
    public static <N extends Num<N>> void checkAndCopy(
            Arguments call, NumArray<N> in, ArrayView source, NumArray<N> out, ArrayView target) {
        call.array("source", in).array("target", out);
        Layout from = Layout.of(source);
        Layout to = Layout.of(target);
        if (!from.dense().equals(to.dense())) {
            throw call.refusal("source is a " + source + " and target a " + target + ", but their shapes must agree.");
        }
        CommandQueue queue = call.queue();
        if (!mayOverlap(source, target)) {
            copy(queue, in, from, out, to);
            return;
        }
        try (Scratch scratch = new Scratch(queue)) {
            NumArray<N> saved = scratch.like(in, source.size());
            copy(queue, in, from, saved, from.dense());
            copy(queue, saved, from.dense(), out, to);
        }
    }

    public static boolean mayOverlap(ArrayView a, ArrayView b) {
        return a.size() > 0
                && b.size() > 0
                && Layout.of(a).spanIn(a.array()).overlaps(Layout.of(b).spanIn(b.array()));
    }

    /** The elements must not overlap. */
    public static <N extends Num<N>> void copy(
            CommandQueue queue, NumArray<N> source, Layout from, NumArray<N> target, Layout to) {
        List<Integer> order = to.memoryOrder();
        if (to.size() > 1 && DeviceProfile.of(queue).groups()) {
            int rows = from.memoryOrder().getLast();
            int columns = order.getLast();
            long narrowest = Math.min(
                    to.axes().get(rows).extent(), to.axes().get(columns).extent());
            if (rows != columns && narrowest >= NARROWEST_TRANSPOSED) {
                List<Integer> planes = order.stream()
                        .filter(axis -> axis != rows && axis != columns)
                        .toList();
                Transposition transposition = new Transposition(
                        from.select(planes).forKernel(),
                        to.select(planes).forKernel(),
                        from.axes().get(rows),
                        from.axes().get(columns),
                        to.axes().get(rows),
                        to.axes().get(columns));
                Range squares = Range.ofGroups(to.select(planes).size() * transposition.squaresInPlane());
                MoveKernels.transpose(queue, squares, transposition, source, target);
                return;
            }
        }
        MoveKernels.copy(
                queue,
                Range.of(to.size()),
                source,
                from.select(order).forKernel(),
                target,
                to.select(order).forKernel());
    }
}
