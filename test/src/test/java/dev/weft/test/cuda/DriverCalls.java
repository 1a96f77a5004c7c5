package dev.weft.test.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.internal.driver.Downcall;
import dev.weft.internal.driver.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** Calls CUDA's driver as another library in the process would. */
class DriverCalls {
    private final SymbolLookup symbols;

    DriverCalls(String library) {
        symbols = SharedLibrary.load(library).orElseThrow();
    }

    /** Returns the status, or for the driver's own counters the count. */
    int call(String function, long first, long second) {
        return Downcall.call(symbols.findOrThrow(function), first, second, 0);
    }

    void succeed(String function, long a, long b, long c, long d) {
        assertEquals(0, (int) Downcall.call(symbols.findOrThrow(function), a, b, c, d, 0, 0), function);
    }

    /** Calls a function whose first argument receives a handle. */
    long ask(String function, long second) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(JAVA_LONG);
            assertEquals(0, call(function, answer.address(), second), function);
            return answer.get(JAVA_LONG, 0);
        }
    }
}
