package dev.weft;

import dev.weft.internal.launch.RangeSpec;
import java.util.Arrays;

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

    /** A point for each element of an array. */
    static Range over(SealedArray<?> array) {
        return of(array.length());
    }

    /** A point for each element of a view, with x along its last axis. At rank 4, z covers the first two axes. */
    static Range over(ArrayView view) {
        return interior(view, 0);
    }

    /**
     * A point for each element of a view's {@link OffsetView#interior() interior}, with x along its last axis. The
     * coordinates are then the view's own indices, and the halo lies below 0 and from the range's size on.
     */
    static Range interior(OffsetView view) {
        return over(view.interior().untyped());
    }

    /**
     * As {@link #over(ArrayView)}, less a halo at both ends of each axis. The coordinates still start at 0, so the kernel adds
     * the halo to them.
     *
     * @param halo its width along every axis, or a width for each
     */
    static Range interior(ArrayView view, int... halo) {
        if (halo.length != 1 && halo.length != view.rank()) {
            throw new IllegalArgumentException(
                    "Give " + view + " one width of halo, or one for each axis, not " + Arrays.toString(halo) + ".");
        }
        long[] inner = new long[view.rank()];
        for (int axis = 0; axis < inner.length; axis++) {
            int width = halo[halo.length == 1 ? 0 : axis];
            inner[axis] = view.extent(axis) - 2L * width;
            if (width < 0 || inner[axis] < 0) {
                throw new IllegalArgumentException("Axis " + axis + " of " + view + " cannot have a halo of " + width
                        + ": it must be from 0 to half the extent.");
            }
        }
        return switch (inner.length) {
            case 1 -> of(inner[0]);
            case 2 -> of(inner[1], inner[0]);
            case 3 -> of(inner[2], inner[1], inner[0]);
            default -> of(inner[3], inner[2], Math.multiplyExact(inner[0], inner[1]));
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
