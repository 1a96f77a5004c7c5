package dev.weft;

import dev.weft.internal.array.RecordLayout;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * An array of a sealed interface of records and enums. Each element is stored as a tag, and room for every case. None may
 * be null.
 *
 * @param <S> the interface
 * @param cells the same memory, for what takes a {@link StructArray} or a {@link DeviceArray}
 */
@DeviceCode
public record SealedArray<S>(StructArray<Cell<S>> cells) implements AutoCloseable {
    /**
     * One element, as the record that a {@link StructArray} needs. It takes no room of its own.
     *
     * @param <S> the interface
     * @param value one of its cases
     */
    public record Cell<S>(S value) {}

    /** An array whose bytes are all zero, so each element is the case whose binary name comes first. */
    public static <S> SealedArray<S> allocate(Device device, Class<S> type, long length) {
        if (!type.isInterface() || !type.isSealed()) {
            throw new IllegalArgumentException("A SealedArray cannot hold " + type.getName()
                    + ", which is not a sealed interface. Name the interface, or use a StructArray for a record.");
        }
        return new SealedArray<>(StructArray.allocate(device, RecordLayout.of(Cell.class, type), length));
    }

    /** An array that holds a copy of the values. They must be in an array of the interface itself. */
    public static <S> SealedArray<S> of(Device device, S[] values) {
        @SuppressWarnings("unchecked") // allocate refuses an array of one of the cases.
        Class<S> type = (Class<S>) values.getClass().getComponentType();
        SealedArray<S> array = allocate(device, type, values.length);
        array.copyFrom(values);
        return array;
    }

    /** The number of elements. */
    public long length() {
        return cells.length();
    }

    /** One element. On the host this waits, and is a transfer of its own. */
    public S get(long index) {
        return cells.get(index).value();
    }

    /** Replaces one element. On the host this waits, and is a transfer of its own. */
    public void set(long index, S value) {
        cells.set(index, new Cell<>(value));
    }

    /** The elements from {@code from} up to but excluding {@code to}, in the same memory. */
    public SealedArray<S> slice(long from, long to) {
        return new SealedArray<>(cells.slice(from, to));
    }

    /** Sets every element, without waiting. */
    public void fill(S value) {
        cells.fill(new Cell<>(value));
    }

    /** Copies in a Java array of the same length, which may be changed as soon as this returns. */
    public void copyFrom(S[] source) {
        @SuppressWarnings("unchecked") // Each is given an S.
        Cell<S>[] wrapped = (Cell<S>[]) new Cell<?>[source.length];
        for (int index = 0; index < source.length; index++) {
            // The StructArray reports a null.
            if (source[index] != null) {
                wrapped[index] = new Cell<>(source[index]);
            }
        }
        cells.copyFrom(wrapped);
    }

    /** Waits, and returns a copy of the elements. */
    public S[] toArray() {
        Cell<S>[] wrapped = cells.toArray();
        @SuppressWarnings("unchecked") // It is created as an array of S.
        S[] values = (S[]) Array.newInstance(cells.layout.typeArgument(), wrapped.length);
        Arrays.setAll(values, index -> wrapped[index].value());
        return values;
    }

    /** As {@link DeviceArray#close}. */
    @Override
    public void close() {
        cells.close();
    }
}
