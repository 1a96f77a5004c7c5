package dev.weft.internal.fault;

import dev.weft.backend.KernelFacts.FaultSite;
import dev.weft.spi.KernelDescription.Fault;
import org.jspecify.annotations.Nullable;

/** A failed check, and the words for it, which are the same on every device. */
public record KernelFault(
        String kernel,
        FaultSite site,
        long item,
        Extent range,
        Extent group,
        long value,
        long limit,
        @Nullable Throwable cause) {
    /** Whether the value and the limit are an index and a length. */
    public boolean indexed() {
        return site.kind() == Fault.INDEX || site.kind() == Fault.MISALIGNED || isOfView();
    }

    /** Of the array, or of the view's axis. */
    public long length() {
        return isOfView() ? axisLimit().extent() : limit;
    }

    private boolean isOfView() {
        return site.kind() == Fault.VIEW_INDEX || site.kind() == Fault.OFFSET_INDEX;
    }

    private AxisLimit axisLimit() {
        return site.kind() == Fault.VIEW_INDEX ? ViewLimit.unpack(limit) : OffsetLimit.unpack(limit);
    }

    public String message() {
        String place = isOfView() ? " (" + place() + ")" : "";
        return kernel + " failed at " + site.at() + ", in work item " + item + place + ": " + problem();
    }

    private String problem() {
        String subject = site.subject();
        String array = (subject.isEmpty() ? "" : subject + " of ") + "length " + limit;
        return switch (site.kind()) {
            case INDEX -> "index " + value + " is out of bounds for " + array;
            case VIEW_INDEX, OFFSET_INDEX ->
                "index " + value + " is out of bounds for " + axisLimit().describe(subject);
            case MISALIGNED -> "the 16-byte access at index " + value + " is misaligned for " + array;
            case DIVISION_BY_ZERO -> "integer division by zero";
            case ASSERTION -> "assertion failed" + (subject.isEmpty() ? "" : ": " + subject);
            case ARGUMENT -> subject.isEmpty() ? "invalid argument" : subject;
        };
    }

    /** Undoes {@code index()}, which numbers padding as {@code docs/formats.md} says. */
    private String place() {
        if (range.y() * range.z() * group.y() * group.z() == 1) {
            return place(item, 0, 0);
        } else if (item < range.product()) {
            return place(item % range.x(), item / range.x() % range.y(), item / range.x() / range.y());
        }
        long whole = (item - range.product()) / group.product();
        long local = (item - range.product()) % group.product();
        long across = Math.ceilDiv(range.x(), group.x());
        long down = Math.ceilDiv(range.y(), group.y());
        return place(
                whole % across * group.x() + local % group.x(),
                whole / across % down * group.y() + local / group.x() % group.y(),
                whole / across / down * group.z() + local / group.x() / group.y());
    }

    private static String place(long x, long y, long z) {
        return "x = " + x + ", y = " + y + ", z = " + z;
    }
}
