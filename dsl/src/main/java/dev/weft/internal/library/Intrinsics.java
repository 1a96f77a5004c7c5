package dev.weft.internal.library;

import dev.weft.GroupItem;
import java.util.function.BinaryOperator;

/** What the library cannot say in Java. The compiler replaces each call; the native ones exist nowhere else. */
final class Intrinsics {
    private Intrinsics() {}

    /** Reports an {@code ARGUMENT} fault, with a constant message, unless the condition holds. */
    static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }

    /** Keeps drivers from copying the helper that calls this into its own callers. */
    static void rarelyCalled() {}

    /** Reports an {@code INDEX} fault unless the index is in bounds. */
    static native void checkIndex(long index, long length);

    /** Refuses the kernel unless the whole team, a {@code GroupItem}'s group or a {@code SubGroup}, has this value. */
    static native void agree(Object team, int value);

    static native GroupItem item();

    /** Whether the operator only computes, on any values like this one: it cannot fault, and touches no memory. */
    static native <T> boolean isPure(T like, BinaryOperator<T> operator);

    /**
     * Local memory for values shaped like the given one, of its own for each call that is inlined. It is unchecked, and
     * the compiler trusts that items which read at one index read one value.
     */
    static native <T> T[] shared(T like, int length);

    /** The value that a lane passes, which must be a live one. */
    static native <T> T exchange(T value, int lane);

    /** As {@link #exchange}, where all lanes name the same one. */
    static native <T> T exchangeUniformly(T value, int lane);
}
