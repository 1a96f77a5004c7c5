package dev.weft.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Calls a C function that takes up to six integers or pointers, and returns one. The 64-bit calling conventions give each
 * a whole register or slot and let a caller pass too many, so only one handle has to be linked. It is in this module
 * because that is one for which users enable native access.
 */
public final class Downcall {
    @SuppressWarnings("restricted")
    private static final MethodHandle HANDLE = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private Downcall() {}

    /** Apart, so that using it links nothing. */
    public static final class Memory {
        @SuppressWarnings("restricted")
        public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

        private Memory() {}
    }

    /** For a function that returns an {@code int}. */
    public static int call(MemorySegment function, long a, long b, long c) {
        return (int) call(function, a, b, c, 0, 0, 0);
    }

    /** If the function returns an {@code int}, the result must be cast to one. */
    public static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) HANDLE.invokeExact(function, a, b, c, d, e, f);
        } catch (Throwable failure) {
            throw new IllegalStateException("Cannot call a C function", failure);
        }
    }
}
