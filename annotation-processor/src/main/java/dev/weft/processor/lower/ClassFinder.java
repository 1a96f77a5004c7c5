package dev.weft.processor.lower;

import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the models of classes come from: the sources being compiled, or stored device code. */
@FunctionalInterface
public interface ClassFinder {
    /**
     * Empty if the class has neither.
     *
     * @throws UnreadableException if its device code is damaged, or of a later format
     */
    Optional<ClassModel> find(ClassRef name);

    /** The message names the cause and the way out. */
    final class UnreadableException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public UnreadableException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
