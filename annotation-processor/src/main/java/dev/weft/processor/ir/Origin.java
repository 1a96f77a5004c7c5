package dev.weft.processor.ir;

import dev.weft.processor.model.Position;
import org.jspecify.annotations.Nullable;

/**
 * The user's code that a statement came from. Library code has the origin of its call.
 *
 * @param method the method or lambda that the position is in, for messages
 * @param caller where that was called; null in the kernel itself
 */
public record Origin(
        Position position, String method, @Nullable Origin caller) {
    public Origin at(Position other) {
        return new Origin(other, method, caller);
    }
}
