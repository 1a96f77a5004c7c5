package dev.weft.internal.fault;

import dev.weft.spi.KernelDescription.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The extents of a view whose indices start at 0, and the axis along which one was bad.
 *
 * @param extent that of the axis
 * @param extents all of them, or none if they did not fit in the word
 */
public record ViewLimit(int axis, long extent, List<Long> extents) implements AxisLimit {
    private static final int WIDTH_BITS = 6;
    private static final int AXIS_BITS = 2;

    public static ViewLimit unpack(long word) {
        if (word < 0) {
            return new ViewLimit((int) low(~word, AXIS_BITS), ~word >> AXIS_BITS, List.of());
        }
        List<Long> extents = new ArrayList<>();
        long rest = word >> (2 * AXIS_BITS);
        for (long later = low(word >> AXIS_BITS, AXIS_BITS); later > 0; later--) {
            int width = (int) low(rest, WIDTH_BITS);
            extents.addFirst(low(rest >> WIDTH_BITS, width));
            rest = rest >> WIDTH_BITS >> width;
        }
        extents.addFirst(rest);
        int axis = (int) low(word, AXIS_BITS);
        return new ViewLimit(axis, extents.get(axis), List.copyOf(extents));
    }

    @Override
    public Fault kind() {
        return Fault.VIEW_INDEX;
    }

    @Override
    public long pack() {
        long all = extents.getFirst();
        int bits = width(all) + 2 * AXIS_BITS;
        for (long next : extents.subList(1, extents.size())) {
            all = (((all << width(next)) | next) << WIDTH_BITS) | width(next);
            bits += width(next) + WIDTH_BITS;
        }
        return bits < Long.SIZE
                ? (((all << AXIS_BITS) | (extents.size() - 1)) << AXIS_BITS) | axis
                : ~((Math.min(extent, Long.MAX_VALUE >> AXIS_BITS) << AXIS_BITS) | axis);
    }

    @Override
    public String describe(String array) {
        return "axis " + axis + " of a view" + (array.isEmpty() ? "" : " of " + array)
                + (extents.isEmpty()
                        ? " with extent " + extent + " along it"
                        : (extents.size() == 1 ? " with extent " : " with extents ")
                                + extents.stream().map(String::valueOf).collect(Collectors.joining(" x ")));
    }

    private static int width(long extent) {
        return Long.SIZE - Long.numberOfLeadingZeros(extent);
    }

    private static long low(long word, int bits) {
        return word & ((1L << bits) - 1);
    }
}
