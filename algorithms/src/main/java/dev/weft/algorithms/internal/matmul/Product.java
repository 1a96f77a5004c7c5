package dev.weft.algorithms.internal.matmul;

import dev.weft.DeviceCode;

/**
 * A matrix product in the one form that its kernels take. Both factors have a row for each step of the sum, so the left
 * one is transposed. All rows are contiguous and aligned, the width of each factor is a multiple of {@link #BLOCK}, and
 * the depth is a multiple of {@link #SLAB}.
 *
 * @param partDepth the terms in each part of a sum, also a multiple of that. Each part has a result of its own, below the last.
 */
@DeviceCode
record Product(long rows, long columns, long depth, long partDepth, Matrix left, Matrix right, Matrix result) {
    static final int BLOCK = 4;
    static final int SLAB = 8;

    /** Where a matrix starts in its array, and how far apart its rows are. */
    record Matrix(long start, long pitch) {
        Matrix fromRow(long row) {
            return new Matrix(start + row * pitch, pitch);
        }
    }

    /** One part, as a product of its own. */
    Product part(long index) {
        long first = index * partDepth;
        long terms = Math.min(depth - first, partDepth);
        return new Product(
                rows, columns, terms, terms, left.fromRow(first), right.fromRow(first), result.fromRow(index * rows));
    }
}
