package dev.weft.backend;

import dev.weft.backend.KernelFacts.FaultSite;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Receives what a launch has to say, from any threads. The run time turns it into exceptions and text. */
public interface LaunchReport {
    /** The words that one launch may print: two for each entry, and one for each of its arguments. */
    int PRINT_CAPACITY = 1 << 17;

    /** Reports that a check in generated code failed. Only a launch's first fault is kept. */
    void fault(int site, long item, long value, long limit);

    /**
     * Reports a fault at a site of the caller's making. For one that has no kind of its own, such as a data race, use
     * {@code ARGUMENT}: its subject is the message.
     */
    void fault(FaultSite site, long item, long value, long limit, @Nullable Throwable cause);

    /** Records a {@code printf} of generated code, with the raw bits of its arguments. */
    void print(int site, long item, long... arguments);

    /** Records a {@code printf} of the user's own method, with its boxed arguments. */
    void print(String format, long item, Object... arguments);

    /** Records all that is in a print buffer laid out as {@code docs/formats.md} says, starting with the count. */
    void printBuffer(MemorySegment words);
}
