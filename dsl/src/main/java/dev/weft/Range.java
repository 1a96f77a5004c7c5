package dev.weft;

import dev.weft.internal.launch.RangeSpec;

/**
 * The points that a kernel runs over, in one to three dimensions, with x varying fastest. Only x may pass {@code
 * Integer.MAX_VALUE}. An empty range runs nothing. Sizes that are negative or overflow are refused with {@link
 * IllegalArgumentException}. Ranges are immutable.
 */
public sealed interface Range permits RangeSpec {
    /** A line of points. */
    static Range of(long x) {
        return new RangeSpec(1, x, 1, 1, false, null);
    }

    /** A rectangle of points. */
    static Range of(long x, long y) {
        return new RangeSpec(2, x, y, 1, false, null);
    }

    /** A box of points. */
    static Range of(long x, long y, long z) {
        return new RangeSpec(3, x, y, z, false, null);
    }

    /** A line of whole groups, whatever their shape turns out to be. */
    static Range ofGroups(long x) {
        return new RangeSpec(1, x, 1, 1, true, null);
    }

    /** A rectangle of whole groups. */
    static Range ofGroups(long x, long y) {
        return new RangeSpec(2, x, y, 1, true, null);
    }

    /** A box of whole groups. */
    static Range ofGroups(long x, long y, long z) {
        return new RangeSpec(3, x, y, z, true, null);
    }

    /** A point for each element of an array. */
    static Range over(DeviceArray array) {
        return of(array.length());
    }

    /** A point for each element of a view, with x along its last axis. At rank 4, z covers the first two axes. */
    static Range over(ArrayView view) {
        return switch (view.rank()) {
            case 1 -> of(view.extent(0));
            case 2 -> of(view.extent(1), view.extent(0));
            case 3 -> of(view.extent(2), view.extent(1), view.extent(0));
            default -> of(view.extent(3), view.extent(2), Math.multiplyExact(view.extent(0), view.extent(1)));
        };
    }

    /** This range, in groups of {@code x} items. */
    default Range groupSize(int x) {
        return groupSize(x, 1, 1);
    }

    /** This range, in groups of {@code x} by {@code y} items. */
    default Range groupSize(int x, int y) {
        return groupSize(x, y, 1);
    }

    /** This range, in groups of the given shape. If the kernel's annotation has a shape, the two must agree. */
    Range groupSize(int x, int y, int z);
}
