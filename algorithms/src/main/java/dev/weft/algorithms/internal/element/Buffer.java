package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;

/** Elements that generic device code both reads and writes. */
@DeviceCode
public interface Buffer<T> extends Source<T>, Sink<T> {}
