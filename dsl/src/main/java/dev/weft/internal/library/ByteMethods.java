package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the static methods of {@link Byte} become in a kernel. */
@DeviceCode
public final class ByteMethods {
    private ByteMethods() {}

    public static int compare(byte a, byte b) {
        return a - b;
    }

    public static int hashCode(byte value) {
        return value;
    }

    public static int compareUnsigned(byte a, byte b) {
        return toUnsignedInt(a) - toUnsignedInt(b);
    }

    public static int toUnsignedInt(byte value) {
        return value & 0xFF;
    }

    public static long toUnsignedLong(byte value) {
        return toUnsignedInt(value);
    }
}
