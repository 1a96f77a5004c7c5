package dev.weft.internal.runtime;

import dev.weft.backend.KernelFacts.FaultSite;
import dev.weft.spi.KernelDescription.Fault;
import org.jspecify.annotations.Nullable;

/** A failed check, and the words for it, which are the same on every device. */
public record KernelFault(
        String kernel,
        FaultSite site,
        long item,
        long value,
        long limit,
        @Nullable Throwable cause) {
    /** Whether the value and the limit are an index and a length. */
    public boolean indexed() {
        return site.kind() == Fault.INDEX || site.kind() == Fault.MISALIGNED;
    }

    public String message() {
        return kernel + " failed at " + site.at() + ", in work item " + item + ": " + problem();
    }

    private String problem() {
        String subject = site.subject();
        String array = (subject.isEmpty() ? "" : subject + " of ") + "length " + limit;
        return switch (site.kind()) {
            case INDEX -> "index " + value + " is out of bounds for " + array;
            case MISALIGNED -> "the 16-byte access at index " + value + " is misaligned for " + array;
            case DIVISION_BY_ZERO -> "integer division by zero";
            case ASSERTION -> "assertion failed" + (subject.isEmpty() ? "" : ": " + subject);
            case ARGUMENT -> subject.isEmpty() ? "invalid argument" : subject;
        };
    }
}
