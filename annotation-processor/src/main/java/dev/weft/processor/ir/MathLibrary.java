package dev.weft.processor.ir;

import dev.weft.processor.model.ArrayClass;

/** Weft's own device code for the operations on reals that a target may have no instruction for. */
public interface MathLibrary {
    /** The operation is {@code REMAINDER}, or one that is {@code APPROXIMATE}. Its routine uses neither kind. */
    Routine function(Op op, Type type);

    /** From the bits of a half or a bfloat16 to a {@code float}, or the other way. */
    Routine conversion(ArrayClass.Content content, boolean toFloat);
}
