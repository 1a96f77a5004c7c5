package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;

/** Where generic device code puts its results. */
@DeviceCode
public interface Sink<T> {
    void set(long index, T value);

    /** Four elements, aligned as for {@link Source#getQuad}. */
    default void setQuad(long index, Quad<T> values) {
        set(index, values.x());
        set(index + 1, values.y());
        set(index + 2, values.z());
        set(index + 3, values.w());
    }
}
