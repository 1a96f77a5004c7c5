package dev.weft.algorithms.internal.sort;

import dev.weft.DeviceCode;
import dev.weft.IntArray;
import dev.weft.LongArray;

/** Values of 32 or 64 bits that travel with their keys. One array at least is empty. */
@DeviceCode
record Payload(IntArray narrow, LongArray wide) {

    void move(long from, Payload target, long to) {
        if (narrow.length() > 0) {
            target.narrow.set(to, narrow.get(from));
        } else if (wide.length() > 0) {
            target.wide.set(to, wide.get(from));
        }
    }
}
