package dev.weft.processor.ir;

/** What the host is told of a check. Checks that read the same share a site. */
public record FaultSite(Kind kind, String subject, String file, int line) {
    /** As {@code dev.weft.spi.KernelDescription.Fault}. */
    public enum Kind {
        INDEX,
        MISALIGNED,
        DIVISION_BY_ZERO,
        ASSERTION,
        ARGUMENT,
        VIEW_INDEX,
        OFFSET_INDEX;

        /** Whether it checks an index, which is then the fault's value. */
        boolean isOfIndex() {
            return this == INDEX || this == VIEW_INDEX || this == OFFSET_INDEX;
        }
    }
}
