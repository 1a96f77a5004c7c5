package dev.weft.examples.ocean;

import dev.weft.DeviceCode;

/** A direction in the box, and the component of the velocity along it. */
@DeviceCode
public enum Axis {
    X(0),
    Y(1),
    Z(2);

    /** Where an array of all three components has this one. */
    final int index;

    Axis(int index) {
        this.index = index;
    }
}
