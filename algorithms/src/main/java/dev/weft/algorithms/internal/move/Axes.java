package dev.weft.algorithms.internal.move;

import dev.weft.DeviceCode;

/** A {@link Layout} as a kernel takes it: always four axes, from the one that varies fastest. */
@DeviceCode
public record Axes(long start, Axis inner, Axis second, Axis third, Axis outer) {
    /** Where the element with this row-major position lies. Only the axes that it reaches cost a division. */
    public long locate(long position) {
        if (position < inner.extent()) {
            return start + position * inner.stride();
        }
        long row = position / inner.extent();
        long at = start + (position - row * inner.extent()) * inner.stride();
        if (row < second.extent()) {
            return at + row * second.stride();
        }
        long plane = row / second.extent();
        long box = plane / third.extent();
        return at
                + (row - plane * second.extent()) * second.stride()
                + (plane - box * third.extent()) * third.stride()
                + box * outer.stride();
    }
}
