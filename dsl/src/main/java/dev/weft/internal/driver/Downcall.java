package dev.weft.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;

/**
 * Calls a C function that takes up to six integers or pointers, and returns one. The 64-bit calling conventions give each
 * a whole register or slot and let a caller pass too many, so only one handle has to be linked. It is in this module
 * so that users enable native access for no other of Weft's.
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

    /** For up to eight arguments, and an {@code int} as the result. Apart, since linking a handle takes time. */
    public static final class Wide {
        public static final int ARGUMENTS = 8;

        @SuppressWarnings("restricted")
        private static final MethodHandle HANDLE = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(
                        JAVA_INT, Collections.nCopies(ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)));

        private Wide() {}

        public static int call(MemorySegment function, long a, long b, long c, long d, long e, long f, long g, long h) {
            try {
                return (int) HANDLE.invokeExact(function, a, b, c, d, e, f, g, h);
            } catch (Throwable failure) {
                throw new IllegalStateException("Cannot call a C function", failure);
            }
        }
    }

    /** As {@link Wide}, for twelve. */
    public static final class Widest {
        public static final int ARGUMENTS = 12;

        @SuppressWarnings("restricted")
        private static final MethodHandle HANDLE = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(
                        JAVA_INT, Collections.nCopies(ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)))
                .asSpreader(long[].class, ARGUMENTS);

        private Widest() {}

        public static int call(MemorySegment function, long[] arguments) {
            try {
                return (int) HANDLE.invokeExact(function, arguments);
            } catch (Throwable failure) {
                throw new IllegalStateException("Cannot call a C function", failure);
            }
        }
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
