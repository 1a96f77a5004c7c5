package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the views that have an origin share. */
@DeviceCode
public final class Halos {
    private Halos() {}

    /** Of the halo at each end of an axis. */
    public static long width(int origin, long extent) {
        long width = -(long) origin;
        Intrinsics.require(
                width >= 0 && 2 * width <= extent,
                "a view has an interior only if each origin is from 0 down to minus half its extent");
        return width;
    }
}
