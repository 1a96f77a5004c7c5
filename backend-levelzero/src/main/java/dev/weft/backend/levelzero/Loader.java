package dev.weft.backend.levelzero;

import dev.weft.DeviceException;
import dev.weft.internal.driver.Downcall;
import dev.weft.internal.driver.SharedLibrary;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.Optional;

/** Level Zero's loader library, which stays loaded until the process ends. */
final class Loader {
    private final MemorySegment[] functions;

    private Loader(String library, SymbolLookup symbols) {
        functions = Arrays.stream(Ze.values())
                .map(function -> symbols.find(function.name())
                        .orElseThrow(() -> new DeviceException(library
                                + " is not a Level Zero loader of API 1.4 or later: it lacks " + function + ".")))
                .toArray(MemorySegment[]::new);
    }

    /** Takes a path, or a name for the system to look up. */
    static Optional<Loader> load(String library) {
        return SharedLibrary.load(library).map(symbols -> new Loader(library, symbols));
    }

    /** Returns the result code. */
    int call(Ze function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, Downcall.Wide.ARGUMENTS);
        return call(function, all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
    }

    /** The form for the launch path, which allocates nothing. */
    int call(Ze function, long a, long b, long c, long d, long e, long f, long g, long h) {
        @SuppressWarnings("EnumOrdinal")
        MemorySegment address = functions[function.ordinal()];
        return Downcall.Wide.call(address, a, b, c, d, e, f, g, h);
    }
}
