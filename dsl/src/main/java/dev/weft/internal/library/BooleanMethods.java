package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** What the static methods of {@link Boolean} become in a kernel. */
@DeviceCode
public final class BooleanMethods {
    private BooleanMethods() {}

    public static int compare(boolean a, boolean b) {
        return (a ? 1 : 0) - (b ? 1 : 0);
    }

    public static int hashCode(boolean value) {
        return value ? 1231 : 1237;
    }

    public static boolean logicalAnd(boolean a, boolean b) {
        return a && b;
    }

    public static boolean logicalOr(boolean a, boolean b) {
        return a || b;
    }

    public static boolean logicalXor(boolean a, boolean b) {
        return a != b;
    }
}
