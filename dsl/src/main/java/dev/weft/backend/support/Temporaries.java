package dev.weft.backend.support;

import dev.weft.DeviceArray;
import dev.weft.internal.array.ApiAccess;

/** For code that keeps arrays from one call to the next. */
public final class Temporaries {
    private Temporaries() {}

    /** Promises that later work reads nothing that earlier work left in the array, so it inherits no fault from that. */
    public static void reuse(DeviceArray array) {
        ApiAccess.get().region(array).allocation().reuse();
    }
}
