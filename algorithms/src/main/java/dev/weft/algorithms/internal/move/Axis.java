package dev.weft.algorithms.internal.move;

import dev.weft.DeviceCode;

/** So many elements, so far apart. */
@DeviceCode
public record Axis(long extent, long stride) {}
