package dev.weft;

import dev.weft.spi.Specialization;

/**
 * A call of a {@link Specialize} method, with the kernels that javac compiled for it. It is immutable, and serves any device
 * that its arrays are on.
 *
 * @param <T> what the method returns
 */
public sealed interface Specialized<T> permits Specialization {
    /** Calls the method on the host, as each item of a launch does on its device. */
    T get();
}
