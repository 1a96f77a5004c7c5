package dev.weft.internal.fault;

import dev.weft.spi.KernelDescription.Fault;

/** The indices along one axis of a view that has an origin. */
public record OffsetLimit(int axis, int origin, long extent) implements AxisLimit {
    private static final int AXIS_BITS = 2;
    private static final int WIDTH_BITS = 6;
    private static final int HEAD_BITS = AXIS_BITS + WIDTH_BITS;

    static OffsetLimit unpack(long word) {
        int width = (int) (word >> AXIS_BITS) & ((1 << WIDTH_BITS) - 1);
        int origin = (int) (word << (Long.SIZE - HEAD_BITS - width) >> (Long.SIZE - width));
        return new OffsetLimit((int) word & ((1 << AXIS_BITS) - 1), origin, word >>> (HEAD_BITS + width));
    }

    @Override
    public Fault kind() {
        return Fault.OFFSET_INDEX;
    }

    @Override
    public long pack() {
        long numbers = (Math.min(extent, largestExtent()) << width()) | (origin & ((1L << width()) - 1));
        return (numbers << HEAD_BITS) | ((long) width() << AXIS_BITS) | axis;
    }

    @Override
    public String describe(String array) {
        return "axis " + axis + " of a view" + (array.isEmpty() ? "" : " of " + array) + ", whose indices "
                + (extent == 0 || extent >= largestExtent()
                        ? "start at " + origin + (extent == 0 ? " and are none" : "")
                        : "run from " + origin + " to " + (origin + extent - 1));
    }

    /** Of the origin, with its sign. */
    private int width() {
        return Integer.SIZE + 1 - Integer.numberOfLeadingZeros(origin ^ (origin >> (Integer.SIZE - 1)));
    }

    /** It stands for any that is larger too. */
    private long largestExtent() {
        return -1L >>> (HEAD_BITS + width());
    }
}
