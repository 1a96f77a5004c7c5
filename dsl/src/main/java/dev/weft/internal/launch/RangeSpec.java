package dev.weft.internal.launch;

import dev.weft.Range;
import dev.weft.backend.KernelFacts.GroupShape;
import org.jspecify.annotations.Nullable;

/** A range. The sizes count groups if {@code countsGroups}, otherwise points. */
public record RangeSpec(
        int rank,
        long x,
        long y,
        long z,
        boolean countsGroups,
        @Nullable GroupShape group) implements Range {

    /** Leaves room for the indices of padding items, which follow those of the points. */
    static final long MAX_ITEMS = 1L << 61;

    public RangeSpec {
        if (x < 0 || y < 0 || z < 0) {
            throw new IllegalArgumentException("A range's sizes cannot be negative: " + sizes(rank, x, y, z));
        }
        if (y > Integer.MAX_VALUE || z > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "A range's y and z sizes cannot pass " + Integer.MAX_VALUE + ": " + sizes(rank, x, y, z));
        }
        if (overflows(x, y * z)) {
            throw new IllegalArgumentException("A range cannot have more than 2^61 points: " + sizes(rank, x, y, z));
        }
    }

    /** Whether the product of two counts passes {@link #MAX_ITEMS}. */
    static boolean overflows(long left, long right) {
        return Math.multiplyHigh(left, right) != 0 || Long.compareUnsigned(left * right, MAX_ITEMS) > 0;
    }

    /** As {@code equals}, whose first call on a record costs tens of milliseconds. */
    @SuppressWarnings("ReferenceEquality")
    boolean isSameAs(@Nullable RangeSpec other) {
        return other == this
                || (other != null
                        && rank == other.rank
                        && x == other.x
                        && y == other.y
                        && z == other.z
                        && countsGroups == other.countsGroups
                        && hasGroups(other.group));
    }

    private boolean hasGroups(@Nullable GroupShape shape) {
        if (group == null || shape == null) {
            return group == null && shape == null;
        }
        return group.x() == shape.x() && group.y() == shape.y() && group.z() == shape.z();
    }

    /** As a tile kernel takes it: each point is a group. */
    RangeSpec ofTiles(String kernel) {
        if (group != null) {
            throw new IllegalArgumentException(kernel + " cannot run over " + this
                    + ": Weft chooses the size of a tile kernel's groups. Leave groupSize out.");
        }
        return countsGroups ? this : new RangeSpec(rank, x, y, z, true, null);
    }

    boolean isEmpty() {
        return x == 0 || y == 0 || z == 0;
    }

    void copySizesTo(long[] sizes) {
        sizes[0] = x;
        sizes[1] = y;
        sizes[2] = z;
    }

    long size(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    @Override
    public Range groupSize(int groupX, int groupY, int groupZ) {
        if (groupX < 1 || groupY < 1 || groupZ < 1) {
            throw new IllegalArgumentException(
                    "A group's sizes must be at least 1: " + sizes(3, groupX, groupY, groupZ));
        }
        return new RangeSpec(rank, x, y, z, countsGroups, new GroupShape(groupX, groupY, groupZ));
    }

    private static String sizes(int rank, long x, long y, long z) {
        return x + (rank > 1 ? " x " + y : "") + (rank > 2 ? " x " + z : "");
    }

    @Override
    public String toString() {
        return sizes(rank, x, y, z)
                + (countsGroups ? " groups" : " items")
                + (group == null ? "" : (countsGroups ? " of " : " in groups of ") + group);
    }
}
