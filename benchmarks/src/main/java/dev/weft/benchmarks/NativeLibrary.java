package dev.weft.benchmarks;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/** A shared library whose functions return 0 for success, as CUDA's do. */
@SuppressWarnings("restricted")
final class NativeLibrary {
    private final SymbolLookup symbols;

    NativeLibrary(String nameOrPath) {
        symbols = SymbolLookup.libraryLookup(nameOrPath, Arena.global());
    }

    MemorySegment address(String name) {
        return symbols.findOrThrow(name);
    }

    /** A call with its arguments bound. Their Java types must be the function's C types. */
    Runnable function(String name, Object... arguments) {
        MemoryLayout[] parameters =
                Arrays.stream(arguments).map(NativeLibrary::layout).toArray(MemoryLayout[]::new);
        MethodHandle function = Linker.nativeLinker()
                .downcallHandle(address(name), FunctionDescriptor.of(ValueLayout.JAVA_INT, parameters));
        MethodHandle call = MethodHandles.insertArguments(function, 0, arguments);
        return () -> {
            int status;
            try {
                status = (int) call.invokeExact();
            } catch (Throwable e) {
                throw new IllegalStateException(name + " could not be called", e);
            }
            if (status != 0) {
                throw new IllegalStateException(name + " returned error " + status);
            }
        };
    }

    void call(String name, Object... arguments) {
        function(name, arguments).run();
    }

    private static MemoryLayout layout(Object argument) {
        return switch (argument) {
            case Integer _ -> ValueLayout.JAVA_INT;
            case Long _ -> ValueLayout.JAVA_LONG;
            case Float _ -> ValueLayout.JAVA_FLOAT;
            case MemorySegment _ -> ValueLayout.ADDRESS;
            default -> throw new IllegalArgumentException("Not a C value: " + argument);
        };
    }
}
