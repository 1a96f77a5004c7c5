package dev.weft.internal.driver;

import dev.weft.backend.Backend;
import java.util.List;

/** A back end that has a use for another, if that is installed. */
public interface BorrowingBackend {
    /** Called once, before anything else. The list includes this one. */
    void meet(List<Backend> installed);
}
