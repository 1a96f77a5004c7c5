package dev.weft.algorithms.internal.reduce;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.SubGroup;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Quad;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.move.Axes;

/**
 * One pass of a reduction whose operator commutes. The input is {@code slices} slices of {@code length} elements. Each
 * slice is cut into parts, and a group or a single item reduces each part.
 *
 * @param kept where each slice starts
 * @param reduced where each element is in its slice
 * @param results where each slice's result goes
 * @param partLength a power of two, so that each part is a subtree of the slice's pairwise sum
 * @param wide whether elements may be read four at a time. A group then has a contiguous slice, and an item has four slices
 *     that lie side by side.
 * @param phase how far the input starts past a multiple of four elements
 */
@DeviceCode
public record ReductionPass(
        Axes kept,
        Axes reduced,
        Axes results,
        long slices,
        long length,
        long parts,
        int partLength,
        boolean byGroups,
        boolean wide,
        int phase) {

    /** Puts the results of a slice's parts side by side. Each sub-group has a piece of the part. */
    @SuppressWarnings("NarrowCalculation") // The product is under partLength, an int.
    <E, T> void reduceByGroups(GroupItem it, Terms<E, T> terms, Sink<T> out) {
        long slice = it.groupIndex() / parts;
        long part = it.groupIndex() - slice * parts;
        SubGroup lanes = it.subGroup();
        int piece = partLength / lanes.count();
        Part<E, T> own = part(slice, part * partLength + lanes.index() * piece, piece, terms);
        boolean aligned = wide && ((phase + own.base() + own.from()) & 3) == 0;
        T share = own.together(lanes, Math.min(lanes.size(), it.groupSize()), aligned);
        T total = it.reduce(share, terms.monoid().op());
        if (it.localIndex() == 0) {
            out.set(results.locate(slice) * parts + part, total);
        }
    }

    /** Puts the results of a part's slices side by side. */
    <E, T> void reduceByItems(WorkItem it, Terms<E, T> terms, Sink<T> out) {
        int width = wide ? 4 : 1;
        long part = it.index() * width / slices;
        long slice = it.index() * width - part * slices;
        Part<E, T> own = part(slice, part * partLength, partLength, terms);
        if (wide) {
            Quad<T> totals = own.withNextThree();
            for (int i = 0; i < 4; i++) {
                out.set(part * slices + results.locate(slice + i), totals.get(i));
            }
        } else {
            out.set(part * slices + results.locate(slice), own.alone());
        }
    }

    private <E, T> Part<E, T> part(long slice, long from, int most, Terms<E, T> terms) {
        return new Part<>(kept.locate(slice), reduced, from, Math.clamp(length - from, 0, most), terms);
    }
}
