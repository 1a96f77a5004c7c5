package dev.weft.backend.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Calls a C function that takes up to three integers or pointers, and returns an {@code int}. The 64-bit calling
 * conventions give each a whole register and let a caller pass too many, so only one handle has to be linked.
 */
public final class Downcall {
    @SuppressWarnings("restricted")
    private static final MethodHandle HANDLE =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private Downcall() {}

    public static int call(MemorySegment function, long first, long second, long third) {
        try {
            return (int) HANDLE.invokeExact(function, first, second, third);
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot call a C function", e);
        }
    }
}
