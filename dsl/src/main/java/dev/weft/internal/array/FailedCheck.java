package dev.weft.internal.array;

import dev.weft.spi.KernelDescription.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Implemented by the exceptions that arrays and views throw for a bad index, a misaligned access, or a bad slice or
 * shape: those that Java programmers expect of arrays. It holds what generated code would have reported.
 */
public interface FailedCheck {
    Report report();

    /** Only an index into a view has a {@code view}. If the kind is {@code ARGUMENT}, the exception's message is the subject. */
    record Report(
            Fault kind, long value, long limit, @Nullable View view) {}

    /** A view that was indexed, whose elements lie in {@code span} bytes of the storage, from byte {@code first}. */
    record View(Elements storage, long first, long span) {}
}
