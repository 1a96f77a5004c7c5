package dev.weft.processor.ir;

import java.util.List;

/** An operation that only one target has, and that its printer knows. No pass moves or removes one. */
public interface Instruction {
    /** Those whose start it names. */
    default List<Memory> memories() {
        return List.of();
    }
}
