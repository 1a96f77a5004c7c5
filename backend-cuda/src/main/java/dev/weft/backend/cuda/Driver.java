package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_OUT_OF_MEMORY;
import static dev.weft.backend.cuda.Constants.CUDA_SUCCESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceException;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.internal.driver.Downcall;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.function.Consumer;

/** NVIDIA's driver library, which stays loaded until the process ends. Every function returns a status. */
final class Driver {
    /** As the driver states it. */
    static final int LEAST_VERSION = 12_000;

    private static final int MOST_ARGUMENTS = 8;

    private final MemorySegment[] functions;

    /** Apart, since only one function needs it, and linking a handle takes time. */
    private static final class LongDowncall {
        @SuppressWarnings("restricted")
        static final MethodHandle HANDLE = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(
                        JAVA_INT, Collections.nCopies(MOST_ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)));
    }

    /** A function that an old driver lacks must not be called: see {@link #version()}. */
    private Driver(SymbolLookup symbols) {
        Cu[] all = Cu.values();
        functions = new MemorySegment[all.length];
        for (int i = 0; i < all.length; i++) {
            functions[i] = symbols.find(all[i].name()).orElse(MemorySegment.NULL);
        }
    }

    /** Takes a path, or a name for the system to look up. */
    @SuppressWarnings("restricted")
    static Optional<Driver> load(String library) {
        try {
            SymbolLookup symbols = SymbolLookup.libraryLookup(library, Arena.global());
            return symbols.find(Cu.cuDriverGetVersion.name()).map(_ -> new Driver(symbols));
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }

    /** Of the API: 1000 times the major version, and 10 times the minor. */
    int version() {
        return (int) ask(Cu.cuDriverGetVersion);
    }

    @SuppressWarnings("EnumOrdinal")
    private MemorySegment address(Cu function) {
        return functions[function.ordinal()];
    }

    /** The form for the launch path, which allocates nothing. */
    int call(Cu function, long a, long b, long c, long d) {
        return (int) Downcall.call(address(function), a, b, c, d, 0, 0);
    }

    int call(Cu function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        if (arguments.length <= 6) {
            return (int) Downcall.call(address(function), all[0], all[1], all[2], all[3], all[4], all[5]);
        }
        try {
            return (int) LongDowncall.HANDLE.invokeExact(
                    address(function), all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
        } catch (Throwable failure) {
            throw new IllegalStateException("Cannot call " + function, failure);
        }
    }

    /** Calls a function whose first argument, which is left out here, receives a number or a handle. */
    long ask(Cu function, long... arguments) {
        return receive(all -> check(call(function, all), function), arguments);
    }

    static long receive(Consumer<long[]> call, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(JAVA_LONG);
            long[] all = new long[arguments.length + 1];
            all[0] = answer.address();
            System.arraycopy(arguments, 0, all, 1, arguments.length);
            call.accept(all);
            return answer.get(JAVA_LONG, 0);
        }
    }

    void check(int status, Cu function) {
        if (status != CUDA_SUCCESS) {
            throw failure(status, function);
        }
    }

    DeviceException failure(int status, Cu function) {
        String message = function + " failed with " + text(Cu.cuGetErrorName, status) + " ("
                + text(Cu.cuGetErrorString, status) + ").";
        return status == CUDA_ERROR_OUT_OF_MEMORY
                ? new DeviceOutOfMemoryException(message)
                : new DeviceException(message);
    }

    private String text(Cu function, int status) {
        long text = receive(all -> call(function, status, all[0], 0, 0));
        return text == 0 ? "error " + status : Downcall.Memory.ALL.getString(text);
    }
}
