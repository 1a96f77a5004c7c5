package dev.weft.algorithms.internal.fft;

/** How much of a complex signal an array holds. */
public enum Form {
    COMPLEX,
    /** The imaginary parts are 0, and are not stored. */
    REAL,
    /** The spectrum of a real signal, up to its middle. The rest are the conjugates of those. */
    HERMITIAN
}
