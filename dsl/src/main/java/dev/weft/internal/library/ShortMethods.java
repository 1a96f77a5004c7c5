package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the static methods of {@link Short} become in a kernel. */
@DeviceCode
public final class ShortMethods {
    private ShortMethods() {}

    public static int compare(short a, short b) {
        return a - b;
    }

    public static int hashCode(short value) {
        return value;
    }

    public static int compareUnsigned(short a, short b) {
        return toUnsignedInt(a) - toUnsignedInt(b);
    }

    public static int toUnsignedInt(short value) {
        return value & 0xFFFF;
    }

    public static long toUnsignedLong(short value) {
        return toUnsignedInt(value);
    }

    public static short reverseBytes(short value) {
        return (short) CharacterMethods.reverseBytes((char) value);
    }
}
