package dev.weft.internal.array;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** How a sealed interface is stored: as a C struct of an {@code int} tag, and then each of its cases. */
final class SealedLayout implements Stored {
    private final List<Case> cases = new ArrayList<>();
    private final int alignment;
    private final int bytes;

    private record Case(Class<?> type, Stored stored, int offset) {}

    SealedLayout(List<ExactType> types, Function<ExactType, Stored> storageOf) {
        int end = Integer.BYTES;
        int largest = Integer.BYTES;
        for (ExactType type : types) {
            Stored stored = storageOf.apply(type);
            cases.add(new Case(type.raw(), stored, RecordLayout.roundUp(end, stored.alignment())));
            end = cases.getLast().offset + stored.bytes();
            largest = Math.max(largest, stored.alignment());
        }
        alignment = largest;
        bytes = RecordLayout.roundUp(end, largest);
    }

    @Override
    public int bytes() {
        return bytes;
    }

    @Override
    public int alignment() {
        return alignment;
    }

    @Override
    public <T> T accept(LayoutVisitor<T> visitor) {
        return visitor.struct(Stream.concat(
                        Stream.of(visitor.number(int.class)), cases.stream().map(each -> each.stored.accept(visitor)))
                .toList());
    }

    /** A tag that names no case is taken for the last, as a kernel takes it. */
    @Override
    public Object read(MemorySegment memory, long offset) {
        int tag = memory.get(JAVA_INT_UNALIGNED, offset);
        Case held = tag >= 0 && tag < cases.size() ? cases.get(tag) : cases.getLast();
        return held.stored.read(memory, offset + held.offset);
    }

    @Override
    public void write(MemorySegment memory, long offset, Object value) {
        int tag = 0;
        while (!cases.get(tag).type.isInstance(value)) {
            tag++;
        }
        memory.set(JAVA_INT_UNALIGNED, offset, tag);
        cases.get(tag).stored.write(memory, offset + cases.get(tag).offset, value);
    }

    @Override
    public void reverseBytes(MemorySegment memory, long offset) {
        memory.set(JAVA_INT_UNALIGNED, offset, Integer.reverseBytes(memory.get(JAVA_INT_UNALIGNED, offset)));
        cases.forEach(each -> each.stored.reverseBytes(memory, offset + each.offset));
    }
}
