package dev.weft.internal.library;

/** What the library cannot say in Java. The compiler replaces each call. */
final class Intrinsics {
    private Intrinsics() {}

    /** Reports an {@code ARGUMENT} fault, with a constant message, unless the condition holds. */
    static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
