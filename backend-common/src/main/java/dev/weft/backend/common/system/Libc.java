package dev.weft.backend.common.system;

import dev.weft.internal.driver.Downcall;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** Functions of the C library that Java lacks. Not for Windows. */
public final class Libc {
    private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
    private static final MemorySegment SIGACTION = LIBC.findOrThrow("sigaction");

    private Libc() {}

    /** Takes the addresses of the actions, or 0. */
    static int sigaction(int signal, long action, long previous) {
        return Downcall.call(SIGACTION, signal, action, previous);
    }

    /** Sets a variable for native code, unless the user has set it. */
    static void setenv(String name, String value) {
        try (Arena arena = Arena.ofConfined()) {
            Downcall.call(
                    LIBC.findOrThrow("setenv"),
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    0);
        }
    }

    /** Makes {@code exit} end the process at once, with the same status, running no destructors. Needs glibc. */
    public static void skipDestructorsAtExit() {
        LIBC.find("on_exit")
                .ifPresent(onExit ->
                        Downcall.call(onExit, LIBC.findOrThrow("_exit").address(), 0, 0));
    }
}
