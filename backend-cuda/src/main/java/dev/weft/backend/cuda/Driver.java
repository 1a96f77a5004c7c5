package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_OUT_OF_MEMORY;
import static dev.weft.backend.cuda.Constants.CUDA_SUCCESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceException;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.internal.driver.Downcall;
import dev.weft.internal.driver.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/** NVIDIA's driver library, which stays loaded until the process ends. Every function returns a status. */
final class Driver {
    /** As the driver states it. */
    static final int LEAST_VERSION = 12_000;

    private final MemorySegment[] functions;

    /** A function that an old driver lacks must not be called: see {@link #version()}. */
    private Driver(SymbolLookup symbols) {
        Cu[] all = Cu.values();
        functions = new MemorySegment[all.length];
        for (int i = 0; i < all.length; i++) {
            functions[i] = symbols.find(all[i].name()).orElse(MemorySegment.NULL);
        }
    }

    /** Takes a path, or a name for the system to look up. */
    static Optional<Driver> load(String library) {
        SymbolLookup symbols = SharedLibrary.load(library).orElse(null);
        return symbols != null && symbols.find(Cu.cuDriverGetVersion.name()).isPresent()
                ? Optional.of(new Driver(symbols))
                : Optional.empty();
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
        long[] all = Arrays.copyOf(arguments, Downcall.Widest.ARGUMENTS);
        if (arguments.length > Downcall.Wide.ARGUMENTS) {
            return Downcall.Widest.call(address(function), all);
        }
        return arguments.length <= 6
                ? (int) Downcall.call(address(function), all[0], all[1], all[2], all[3], all[4], all[5])
                : Downcall.Wide.call(address(function), all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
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
