package dev.weft.internal.array;

import dev.weft.internal.fault.OffsetLimit;
import dev.weft.internal.fault.ViewLimit;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Where a view's elements lie in its array. Immutable. An axis that runs backwards has a negative stride. */
public final class Strides {
    private final long offset;
    private final long[] extents;
    private final long[] strides;

    private Strides(long offset, long[] extents, long[] strides) {
        this.offset = offset;
        this.extents = extents;
        this.strides = strides;
    }

    public static Strides rowMajor(long length, long... extents) {
        if (!cover(extents, length)) {
            throw Checks.argument("The extents " + Arrays.toString(extents) + " do not cover length " + length
                    + ": they must not be negative, and their product must be the length");
        }
        long[] strides = new long[extents.length];
        long stride = 1;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= extents[axis];
        }
        return new Strides(0, extents, strides);
    }

    /** Divides rather than multiplies, so that nothing can overflow. */
    private static boolean cover(long[] extents, long length) {
        boolean empty = false;
        long rest = length;
        for (long extent : extents) {
            if (extent < 0 || (extent > 0 && rest % extent != 0)) {
                return false;
            }
            empty |= extent == 0;
            rest /= Math.max(extent, 1);
        }
        return empty ? length == 0 : rest == 1;
    }

    /** A digest of which elements it reaches from its lowest. The order and direction of the axes make no difference. */
    public long layout() {
        long digest = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            long mixed = (Math.abs(strides[axis]) * 0x9E3779B97F4A7C15L + extents[axis]) * 0xD1342543DE82EF95L;
            digest += extents[axis] > 1 ? mixed ^ mixed >>> 32 : 0;
        }
        return digest;
    }

    public int rank() {
        return extents.length;
    }

    /** The index in the array of the first element. */
    public long offset() {
        return offset;
    }

    public long extent(int axis) {
        return extents[checkAxis(axis)];
    }

    public long stride(int axis) {
        return strides[checkAxis(axis)];
    }

    public long size() {
        long size = 1;
        for (long extent : extents) {
            size *= extent;
        }
        return size;
    }

    /** The number of elements of the array from the view's lowest to its highest. */
    public long span() {
        long span = 1;
        for (int axis = 0; axis < extents.length; axis++) {
            if (extents[axis] == 0) {
                return 0;
            }
            span += (extents[axis] - 1) * Math.abs(strides[axis]);
        }
        return span;
    }

    /** The index in the array at which the span starts. It is below the offset if an axis runs backwards. */
    public long lowest() {
        long lowest = offset;
        for (int axis = 0; axis < extents.length; axis++) {
            lowest += Math.min(0, Math.max(0, extents[axis] - 1) * strides[axis]);
        }
        return lowest;
    }

    /** Whether the elements follow each other in the array, in row-major order. */
    boolean isDense() {
        long stride = 1;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            if (extents[axis] > 1 && strides[axis] != stride) {
                return false;
            }
            stride *= extents[axis];
        }
        return true;
    }

    boolean hasExtentsOf(Strides other) {
        return Arrays.equals(extents, other.extents);
    }

    /** The same extents, over a whole array of their own. */
    Strides dense() {
        return rowMajor(size(), extents);
    }

    /** The same elements, with axes of one element in front. */
    Strides withRank(int rank) {
        long[] newExtents = new long[rank];
        long[] newStrides = new long[rank];
        Arrays.fill(newExtents, 1);
        System.arraycopy(extents, 0, newExtents, rank - rank(), rank());
        System.arraycopy(strides, 0, newStrides, rank - rank(), rank());
        return new Strides(offset, newExtents, newStrides);
    }

    public long locate(long i) {
        return offset + along(0, i);
    }

    public long locate(long i, long j) {
        return locate(i) + along(1, j);
    }

    public long locate(long i, long j, long k) {
        return locate(i, j) + along(2, k);
    }

    public long locate(long i, long j, long k, long l) {
        return locate(i, j, k) + along(3, l);
    }

    private long along(int axis, long index) {
        return Checks.index(index, extents[axis]) * strides[axis];
    }

    /** The exception, with all that a fault tells, for indices that {@code locate} has refused. */
    public RuntimeException outside(Region array, long... indices) {
        int axis = 0;
        while (indices[axis] >= 0 && indices[axis] < extents[axis]) {
            axis++;
        }
        return outsideAlong(array, axis, indices[axis]);
    }

    private RuntimeException outsideAlong(Region array, int axis, long index) {
        ViewLimit view = new ViewLimit(
                axis, extents[axis], Arrays.stream(extents).boxed().toList());
        return Checks.outsideView(index, view, array, this);
    }

    /** Checks an index along an axis that starts at the origin, and counts it from 0 instead. */
    public long fromOrigin(Region array, int axis, long index, int origin) {
        long position = index - origin;
        if (position < 0 || position >= extents[axis]) {
            throw Checks.outsideView(index, new OffsetLimit(axis, origin, extents[axis]), array, this);
        }
        return position;
    }

    public Strides slice(int axis, long from, long to, long step) {
        if (step > 0) {
            Checks.slice(from, to, extent(axis));
        } else if (step < 0) {
            Checks.sliceBackwards(from, to, extent(axis));
        } else {
            throw Checks.argument("A slice's step cannot be 0");
        }
        long[] newExtents = extents.clone();
        long[] newStrides = strides.clone();
        newExtents[axis] = Math.ceilDiv(to - from, step);
        // A step that reaches no second element may be large enough to overflow the stride.
        newStrides[axis] *= newExtents[axis] > 1 ? step : 1;
        return new Strides(offset + from * strides[axis], newExtents, newStrides);
    }

    public Strides at(Region array, int axis, long index) {
        if (index < 0 || index >= extent(axis)) {
            throw outsideAlong(array, checkAxis(axis), index);
        }
        return new Strides(offset + index * strides[axis], without(extents, axis), without(strides, axis));
    }

    private static long[] without(long[] values, int axis) {
        long[] rest = Arrays.copyOf(values, values.length - 1);
        System.arraycopy(values, axis + 1, rest, axis, rest.length - axis);
        return rest;
    }

    public Strides newAxis() {
        return new Strides(offset, after(1, extents), after(0, strides));
    }

    private static long[] after(long first, long[] rest) {
        return LongStream.concat(LongStream.of(first), Arrays.stream(rest)).toArray();
    }

    public Strides permuted(int... axes) {
        long[] newExtents = new long[axes.length];
        long[] newStrides = new long[axes.length];
        int named = 0;
        for (int axis = 0; axis < axes.length; axis++) {
            newExtents[axis] = extent(axes[axis]);
            newStrides[axis] = strides[axes[axis]];
            named |= 1 << axes[axis];
        }
        if (Integer.bitCount(named) != axes.length) {
            throw Checks.argument("The axes " + Arrays.toString(axes) + " must name each axis once");
        }
        return new Strides(offset, newExtents, newStrides);
    }

    private int checkAxis(int axis) {
        if (axis < 0 || axis >= extents.length) {
            throw Checks.argument("A view of rank " + extents.length + " has no axis " + axis);
        }
        return axis;
    }

    @Override
    public String toString() {
        return Arrays.toString(extents);
    }
}
