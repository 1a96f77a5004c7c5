package dev.weft.processor.lower;

import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the models of classes come from: the sources being compiled, or stored device code. */
public interface ClassFinder {
    /**
     * Empty if the class has neither, and is no record.
     *
     * @throws UnreadableException if its device code is damaged, or of a later format
     */
    Optional<ClassModel> find(ClassRef name);

    /** The class and all above it, whether or not it has a model. Empty for a local class, which cannot be looked up. */
    List<ClassRef> supertypes(ClassRef name);

    /** The message names the cause and the way out. */
    final class UnreadableException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public UnreadableException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
