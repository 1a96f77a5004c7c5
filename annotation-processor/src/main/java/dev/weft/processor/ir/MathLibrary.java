package dev.weft.processor.ir;

/** Weft's own device code for the operations on reals that a target may have no instruction for. */
public interface MathLibrary {
    /** The operation is {@code REMAINDER}, or one that is {@code APPROXIMATE}. Its routine uses neither kind. */
    Routine function(Op op, Type type);
}
