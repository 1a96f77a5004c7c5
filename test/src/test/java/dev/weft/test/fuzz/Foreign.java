package dev.weft.test.fuzz;

/**
 * A record whose build knows nothing of the random kernels that use it, and which is no device code.
 *
 * @param tag any
 * @param weight any
 */
public record Foreign(short tag, long weight) {}
