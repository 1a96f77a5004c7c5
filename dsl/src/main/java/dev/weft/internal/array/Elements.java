package dev.weft.internal.array;

import java.util.function.LongUnaryOperator;

/**
 * The storage behind an array object. Indices count elements from the start of the buffer, and have been checked. A
 * primitive element is the low bits of a {@code long}; the bits above it mean nothing, in arguments and in results.
 */
public interface Elements {
    /** The size of an element. */
    int elementBytes();

    /** The same storage, cut into elements of this size. */
    Elements resized(int elementBytes);

    long get(long index);

    void set(long index, long bits);

    long getAcquire(long index);

    void setRelease(long index, long bits);

    /**
     * Atomically replaces an element with a pure function of it, and returns the old one. Every atomic is this: a
     * compare-and-set that fails returns its argument.
     */
    long getAndUpdate(long index, LongUnaryOperator update);

    /** Reads a record, whose size is the length of {@code bytes}. */
    void getRecord(long index, byte[] bytes);

    /** Writes a record, whose size is the length of {@code bytes}. */
    void setRecord(long index, byte[] bytes);
}
