package dev.weft.internal.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;

/** Loads drivers, from this module for the reason that {@link Downcall} gives. They stay until the process ends. */
public final class SharedLibrary {
    private SharedLibrary() {}

    /** Takes a path, or a name for the system to look up. */
    @SuppressWarnings("restricted")
    public static Optional<SymbolLookup> load(String library) {
        try {
            return Optional.of(SymbolLookup.libraryLookup(library, Arena.global()));
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }
}
