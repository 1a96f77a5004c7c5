package dev.weft.internal.array;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Objects;

/** How a Java array of a known length is stored: its elements, one after another. */
record ArrayLayout(String name, Class<?> component, Stored element, int length) implements Stored {
    @Override
    public int bytes() {
        return Math.multiplyExact(length, element.bytes());
    }

    @Override
    public int alignment() {
        return element.alignment();
    }

    @Override
    public <T> T accept(LayoutVisitor<T> visitor) {
        return visitor.array(element.accept(visitor), length);
    }

    @Override
    public Object read(MemorySegment memory, long offset) {
        Object array = Array.newInstance(component, length);
        for (int i = 0; i < length; i++) {
            Array.set(array, i, element.read(memory, at(offset, i)));
        }
        return array;
    }

    @Override
    public void write(MemorySegment memory, long offset, Object array) {
        if (Array.getLength(array) != length) {
            throw new IllegalArgumentException(
                    name + " must have " + length + " elements, not " + Array.getLength(array));
        }
        for (int i = 0; i < length; i++) {
            element.write(
                    memory,
                    at(offset, i),
                    Objects.requireNonNull(Array.get(array, i), () -> "An element of " + name + " is null"));
        }
    }

    @Override
    public void reverseBytes(MemorySegment memory, long offset) {
        for (int i = 0; i < length; i++) {
            element.reverseBytes(memory, at(offset, i));
        }
    }

    private long at(long offset, int index) {
        return offset + (long) index * element.bytes();
    }
}
