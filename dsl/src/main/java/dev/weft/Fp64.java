package dev.weft;

/** How a device computes with {@code double}. */
public enum Fp64 {
    /** In hardware. */
    NATIVE,
    /** In software, many times slower than {@code float}. */
    EMULATED,
    /** Not at all: kernels that use {@code double} are refused. */
    NONE
}
