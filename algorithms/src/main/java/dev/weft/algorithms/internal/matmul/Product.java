package dev.weft.algorithms.internal.matmul;

import dev.weft.DeviceCode;

/**
 * A matrix product in the one form that its kernels take. Both factors have a row for each step of the sum, so the left
 * one is transposed. All rows are contiguous and aligned, the width of each factor is a multiple of {@link #BLOCK}, and
 * the depth is a multiple of {@link #SLAB}.
 */
@DeviceCode
record Product(long rows, long columns, long depth, Matrix left, Matrix right, Matrix result) {
    static final int BLOCK = 4;
    static final int SLAB = 8;

    /** Where a matrix starts in its array, and how far apart its rows are. */
    record Matrix(long start, long pitch) {}
}
