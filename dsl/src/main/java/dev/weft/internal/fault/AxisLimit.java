package dev.weft.internal.fault;

import dev.weft.spi.KernelDescription.Fault;

/** What an index into a view was checked against. A fault has one word for it, laid out as {@code docs/formats.md} says. */
public sealed interface AxisLimit permits ViewLimit, OffsetLimit {
    /** The kind of fault whose limit this is. */
    Fault kind();

    /** That of the axis. */
    long extent();

    /** As generated code does it. */
    long pack();

    /** Such as {@code axis 0 of a view of v with extents 2 x 3}. The name may be empty. */
    String describe(String array);
}
