package dev.weft.backend.cpu.reference;

/** Thrown by the later of two accesses that conflict and that nothing orders. */
final class Race extends Finding {
    private static final long serialVersionUID = 1;

    final transient Access earlier;

    Race(String element, Access.Kind later, Access earlier) {
        super("data race on " + element + ": nothing orders this " + later.noun + " with the " + earlier.kind().noun);
        this.earlier = earlier;
    }
}
