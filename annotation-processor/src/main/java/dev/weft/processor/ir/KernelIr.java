package dev.weft.processor.ir;

import dev.weft.processor.model.Signature;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kernel, with its helpers inlined.
 *
 * @param needsIntX where it first asks for an x coordinate or size as an {@code int}
 */
public record KernelIr(
        Signature signature,
        Origin origin,
        List<Argument> arguments,
        @Nullable Origin needsIntX,
        List<Stmt> body) {

    public KernelIr withBody(List<Stmt> other) {
        return new KernelIr(signature, origin, arguments, needsIntX, other);
    }

    public List<Argument.Array> arrays() {
        return arguments.stream()
                .filter(Argument.Array.class::isInstance)
                .map(Argument.Array.class::cast)
                .toList();
    }
}
