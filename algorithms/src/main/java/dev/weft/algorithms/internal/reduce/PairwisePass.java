package dev.weft.algorithms.internal.reduce;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.Range;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Pairwise;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.function.LongFunction;

/**
 * One launch of a reduction by the caller's operator, with a group for each part.
 *
 * @param part a power of two, so that any size gives the same tree
 * @param overPartials whether the values are the results of the launch before, not the elements
 */
@DeviceCode
public record PairwisePass(long length, int part, boolean overPartials) {
    private static final int LEAST_PART = 16 * DeviceProfile.GROUP;

    public interface Launcher<A> {
        void launch(CommandQueue queue, Range range, PairwisePass pass, A partials, A out);
    }

    /** Launches as many passes as leave one value. */
    public static <A extends DeviceArray> void run(CommandQueue queue, long length, A out, Launcher<A> kernel) {
        DeviceProfile device = DeviceProfile.of(queue);
        try (Scratch scratch = new Scratch(queue)) {
            A partials = scratch.like(out, 0);
            long left = length;
            boolean overPartials = false;
            do {
                DeviceProfile.Chunks parts = device.cut(left, partFor(device, left));
                A results = parts.count() == 1 ? out : scratch.like(out, parts.count());
                PairwisePass pass = new PairwisePass(left, (int) parts.size(), overPartials);
                kernel.launch(queue, parts.range(), pass, partials, results);
                partials = results;
                left = parts.count();
                overPartials = true;
            } while (left > 1);
        }
    }

    private static int partFor(DeviceProfile device, long length) {
        if (!device.groups()) {
            return Pairwise.MOST_FOR_AN_ITEM;
        }
        // Rounded up, so that one group can take all the partial results.
        long share = 2 * Long.highestOneBit(length / device.busyGroups());
        return Math.clamp(share, LEAST_PART, Pairwise.MOST_FOR_A_LANE * DeviceProfile.GROUP);
    }

    public <T> void reduce(GroupItem it, Pairwise<T> tree, LongFunction<T> element, Source<T> partials, Sink<T> out) {
        long first = it.groupIndex() * part;
        int count = (int) Math.min(length - first, part);
        Pairwise.Quads<T> quads = offset -> overPartials
                ? tree.quads(partials::get, first, count).total(offset)
                : tree.quads(element, first, count).total(offset);
        T total = it.groupSize() == 1 ? tree.alone(count, quads) : tree.together(it, part, count, quads);
        if (it.localIndex() == 0) {
            // Routes pad with the identity in different places. This hides that where it is not quite one, as 0 is not
            // for -0.
            out.set(it.groupIndex(), tree.op().apply(tree.identity(), total));
        }
    }
}
