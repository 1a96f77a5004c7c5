package dev.weft.internal.array;

import dev.weft.internal.array.FailedCheck.Report;
import dev.weft.internal.array.FailedCheck.View;
import dev.weft.internal.fault.AxisLimit;
import dev.weft.spi.KernelDescription.Fault;
import java.lang.foreign.MemorySegment;

/** The exceptions that Java programmers expect of arrays, carrying what a device would have reported. */
public final class Checks {
    private Checks() {}

    static long index(long index, long length) {
        if (index < 0 || index >= length) {
            throw new OutOfBounds(
                    "Index " + index + " is out of bounds for length " + length,
                    new Report(Fault.INDEX, index, length, null));
        }
        return index;
    }

    static RuntimeException outsideView(long index, AxisLimit limit, Region array, Strides strides) {
        int bytes = array.elementBytes();
        View whole = new View(array.elements(), (array.offset() + strides.lowest()) * bytes, strides.span() * bytes);
        return new OutOfBounds(
                "Index " + index + " is out of bounds for " + limit.describe(""),
                new Report(limit.kind(), index, limit.pack(), whole));
    }

    static void sliceBackwards(long from, long to, long length) {
        if (from >= length || from < to || to < -1) {
            throw new OutOfBounds(
                    "The slice from " + from + " down to " + to + " does not fit in length " + length
                            + ": with a negative step it needs length > from >= to >= -1",
                    new Report(Fault.ARGUMENT, 0, 0, null));
        }
    }

    static void slice(long from, long to, long length) {
        if (from < 0 || from > to || to > length) {
            throw new OutOfBounds(
                    "The slice from " + from + " to " + to + " does not fit in length " + length,
                    new Report(Fault.ARGUMENT, 0, 0, null));
        }
    }

    static RuntimeException misaligned(long index, long length) {
        return new Invalid(
                "The 16-byte access at index " + index + " is misaligned",
                new Report(Fault.MISALIGNED, index, length, null));
    }

    static RuntimeException argument(String message) {
        return new Invalid(message, new Report(Fault.ARGUMENT, 0, 0, null));
    }

    public static final class OutOfBounds extends IndexOutOfBoundsException implements FailedCheck {
        private static final long serialVersionUID = 1;

        private final transient Report report;

        public OutOfBounds(String message, Report report) {
            super(message);
            this.report = report;
        }

        @Override
        public Report report() {
            return report;
        }
    }

    private static final class Invalid extends IllegalArgumentException implements FailedCheck {
        private static final long serialVersionUID = 1;

        private final transient Report report;

        Invalid(String message, Report report) {
            super(message);
            this.report = report;
        }

        @Override
        public Report report() {
            return report;
        }
    }

    public static long elementsIn(MemorySegment segment, int elementBytes) {
        if (segment.byteSize() % elementBytes != 0) {
            throw new IllegalArgumentException("A segment of " + segment.byteSize()
                    + " bytes is not a whole number of elements of " + elementBytes + " bytes.");
        }
        return segment.byteSize() / elementBytes;
    }
}
