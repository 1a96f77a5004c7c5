package dev.weft.internal.library;

import dev.weft.DeviceCode;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The methods of {@code java.util.Objects} that need no help from the compiler. */
@DeviceCode
final class ObjectsMethods {
    private ObjectsMethods() {}

    static boolean isNull(@Nullable Object value) {
        return value == null;
    }

    static boolean nonNull(@Nullable Object value) {
        return value != null;
    }

    static <T> T requireNonNullElse(@Nullable T value, T otherwise) {
        return value != null ? value : Objects.requireNonNull(otherwise);
    }

    static <T> T requireNonNullElseGet(@Nullable T value, Supplier<T> otherwise) {
        return value != null ? value : Objects.requireNonNull(otherwise.get());
    }

    static boolean equals(@Nullable Object a, @Nullable Object b) {
        return a == null ? b == null : a.equals(b);
    }

    static int hashCode(@Nullable Object value) {
        return value == null ? 0 : value.hashCode();
    }

    static int checkFromToIndex(int from, int to, int length) {
        return (int) checkFromToIndex((long) from, to, length);
    }

    static long checkFromToIndex(long from, long to, long length) {
        Intrinsics.require(
                0 <= from && from <= to && to <= length,
                "Objects.checkFromToIndex is given a range that is out of bounds");
        return from;
    }

    static int checkFromIndexSize(int from, int size, int length) {
        return (int) checkFromIndexSize((long) from, size, length);
    }

    static long checkFromIndexSize(long from, long size, long length) {
        Intrinsics.require(
                (from | size | length) >= 0 && size <= length - from,
                "Objects.checkFromIndexSize is given a range that is out of bounds");
        return from;
    }
}
