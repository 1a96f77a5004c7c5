package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the static methods of {@link Character} become in a kernel. Those about Unicode are left out. */
@DeviceCode
public final class CharacterMethods {
    private CharacterMethods() {}

    public static int compare(char a, char b) {
        return a - b;
    }

    public static int hashCode(char value) {
        return value;
    }

    public static char reverseBytes(char value) {
        return (char) ((value << 8) | (value >>> 8));
    }
}
