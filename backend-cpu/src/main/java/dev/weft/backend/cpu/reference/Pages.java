package dev.weft.backend.cpu.reference;

/** Cuts arrays into pages, so that a launch pays only for the parts that it touches. */
final class Pages {
    private static final int BITS = 10;

    static final int LENGTH = 1 << BITS;

    private Pages() {}

    static int count(long elements) {
        return of(elements + LENGTH - 1);
    }

    static int of(long element) {
        return (int) (element >> BITS);
    }

    static int place(long element) {
        return (int) element & (LENGTH - 1);
    }
}
