package dev.weft.algorithms.internal.move;

import dev.weft.ArrayView;
import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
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

    public static void checkAndCopy(Arguments call, ArrayView source, ArrayView target) {
        call.array("source", source.array()).array("target", target.array());
        Layout from = Layout.of(source);
        Layout to = Layout.of(target);
        if (!from.dense().equals(to.dense())) {
            throw call.refusal("source is a " + source + " and target a " + target + ", but their shapes must agree.");
        }
        CommandQueue queue = call.queue();
        if (!mayOverlap(source, target)) {
            copy(queue, source.array(), from, target.array(), to);
            return;
        }
        try (Scratch scratch = new Scratch(queue)) {
            DeviceArray saved = scratch.like(source.array(), source.size());
            copy(queue, source.array(), from, saved, from.dense());
            copy(queue, saved, from.dense(), target.array(), to);
        }
    }

    public static boolean mayOverlap(ArrayView a, ArrayView b) {
        return a.size() > 0
                && b.size() > 0
                && Layout.of(a).spanIn(a.array()).overlaps(Layout.of(b).spanIn(b.array()));
    }

    /** The elements must not overlap. */
    public static void copy(CommandQueue queue, DeviceArray source, Layout from, DeviceArray target, Layout to) {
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
                AnyType.transpose(queue, squares, transposition, source, target);
                return;
            }
        }
        AnyType.copy(
                queue,
                Range.of(to.size()),
                source,
                from.select(order).forKernel(),
                target,
                to.select(order).forKernel());
    }
}
