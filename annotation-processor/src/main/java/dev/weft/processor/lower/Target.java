package dev.weft.processor.lower;

/** Something that a jump can leave. */
@FunctionalInterface
interface Target {
    /** Emits the jump. The value is {@code NOTHING} for a {@code break} or a {@code continue}. */
    void leave(Value value);
}
