package dev.weft.backend.cpu.lanes;

/** How often a value must be worked out. */
enum Level {
    STRIP,
    GANG,
    ITEM;

    Level finer(Level other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
