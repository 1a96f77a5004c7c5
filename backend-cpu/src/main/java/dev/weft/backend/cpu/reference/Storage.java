package dev.weft.backend.cpu.reference;

import dev.weft.backend.cpu.host.HeapBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** The elements of an array, and a copy of each page from before the launch first wrote it. */
final class Storage {
    private final MemorySegment memory;
    private final int elementBytes;
    private final @Nullable MemorySegment[] originals;
    private final Mode mode;

    private enum Mode {
        LOCAL,
        SAVING_ORIGINALS,
        /** A replay writes no page that the first run did not, so it can work on the copies alone. */
        USING_ORIGINALS
    }

    private Storage(MemorySegment memory, int elementBytes, @Nullable MemorySegment[] originals, Mode mode) {
        this.memory = memory;
        this.elementBytes = elementBytes;
        this.originals = originals;
        this.mode = mode;
    }

    static Storage of(HeapBuffer buffer) {
        MemorySegment[] originals = new MemorySegment[Pages.count(buffer.shape().elements())];
        return new Storage(buffer.hostMemory(), buffer.shape().elementBytes(), originals, Mode.SAVING_ORIGINALS);
    }

    static Storage local(int length, int elementBytes) {
        MemorySegment memory = MemorySegment.ofArray(new byte[length * elementBytes]);
        return new Storage(memory, elementBytes, new MemorySegment[0], Mode.LOCAL);
    }

    /** The contents as they were before the launch, for one replay. */
    Storage rewound() {
        return new Storage(memory, elementBytes, originals, Mode.USING_ORIGINALS);
    }

    long length() {
        return memory.byteSize() / elementBytes;
    }

    /** As it was allocated. */
    int elementBytes() {
        return elementBytes;
    }

    /** This and the next three take a place and a size in bytes. A number is aligned, so it lies in one page. */
    long get(long offset, int size) {
        MemorySegment bytes = toRead(offset, size);
        return switch (size) {
            case Byte.BYTES -> bytes.get(ValueLayout.JAVA_BYTE, 0);
            case Short.BYTES -> bytes.get(ValueLayout.JAVA_SHORT_UNALIGNED, 0);
            case Integer.BYTES -> bytes.get(ValueLayout.JAVA_INT_UNALIGNED, 0);
            default -> bytes.get(ValueLayout.JAVA_LONG_UNALIGNED, 0);
        };
    }

    void set(long offset, int size, long bits) {
        MemorySegment bytes = toWrite(offset, size);
        switch (size) {
            case Byte.BYTES -> bytes.set(ValueLayout.JAVA_BYTE, 0, (byte) bits);
            case Short.BYTES -> bytes.set(ValueLayout.JAVA_SHORT_UNALIGNED, 0, (short) bits);
            case Integer.BYTES -> bytes.set(ValueLayout.JAVA_INT_UNALIGNED, 0, (int) bits);
            default -> bytes.set(ValueLayout.JAVA_LONG_UNALIGNED, 0, bits);
        }
    }

    MemorySegment toRead(long offset, int size) {
        MemorySegment original = mode == Mode.USING_ORIGINALS ? originals[Pages.of(offset / elementBytes)] : null;
        return original == null
                ? memory.asSlice(offset, size)
                : original.asSlice(offset % ((long) Pages.LENGTH * elementBytes), size);
    }

    MemorySegment toWrite(long offset, int size) {
        long element = offset / elementBytes;
        if (mode == Mode.SAVING_ORIGINALS && originals[Pages.of(element)] == null) {
            long first = element - Pages.place(element);
            MemorySegment page =
                    memory.asSlice(first * elementBytes, Math.min(Pages.LENGTH, length() - first) * elementBytes);
            originals[Pages.of(element)] = MemorySegment.ofArray(page.toArray(ValueLayout.JAVA_BYTE));
        }
        return toRead(offset, size);
    }

    /** Cuts arrays into pages, so that a launch pays only for the parts that it touches. */
    static final class Pages {
        private static final int BITS = 10;

        static final int LENGTH = 1 << BITS;

        private Pages() {}

        static int count(long elements) {
            return of(elements + LENGTH - 1);
        }

        static int of(long element) {
            return (int) (element >> BITS);
        }

        static int place(long element) {
            return (int) element & (LENGTH - 1);
        }
    }
}
