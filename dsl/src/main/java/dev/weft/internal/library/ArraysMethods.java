package dev.weft.internal.library;

import dev.weft.DeviceCode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The methods of {@code java.util.Arrays} that only read. The compiler uses each for arrays of primitives too. */
@DeviceCode
final class ArraysMethods {
    private ArraysMethods() {}

    static boolean equals(Object @Nullable [] a, Object @Nullable [] b) {
        if (a == null || b == null) {
            return a == null && b == null;
        }
        boolean same = a.length == b.length;
        for (int i = 0; same && i < a.length; i++) {
            same = Objects.equals(a[i], b[i]);
        }
        return same;
    }

    static int hashCode(Object @Nullable [] elements) {
        if (elements == null) {
            return 0;
        }
        int hash = 1;
        for (Object element : elements) {
            hash = 31 * hash + Objects.hashCode(element);
        }
        return hash;
    }
}
