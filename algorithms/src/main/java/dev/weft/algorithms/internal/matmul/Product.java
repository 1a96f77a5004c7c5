package dev.weft.algorithms.internal.matmul;

import dev.weft.DeviceCode;

/**
 * A matrix product in the one form that its kernels take. A factor's lines are contiguous and aligned. The result's width
 * is a multiple of {@link #BLOCK}, and the depth is a multiple of {@link #SLAB}.
 *
 * @param partDepth the terms in each part of a sum, also a multiple of that. Each part has a result of its own, below the last.
 */
@DeviceCode
record Product(long rows, long columns, long depth, long partDepth, Factor left, Factor right, Matrix result) {
    static final int BLOCK = 4;
    static final int SLAB = 8;

    /** Where a matrix starts in its array, and how far apart its rows are. */
    record Matrix(long start, long pitch) {}

    /**
     * A factor, whose width is the left one's rows or the right one's columns.
     *
     * @param isDepthMajor whether its lines run along the depth. Otherwise they are padded to a multiple of {@link #BLOCK}.
     */
    record Factor(long start, long pitch, boolean isDepthMajor) {
        long at(long step, long across) {
            return start + (isDepthMajor ? across * pitch + step : step * pitch + across);
        }

        Factor from(long step) {
            return new Factor(at(step, 0), pitch, isDepthMajor);
        }
    }

    /** One part, as a product of its own. */
    Product part(long index) {
        long first = index * partDepth;
        long terms = Math.min(depth - first, partDepth);
        Matrix own = new Matrix(result.start + index * rows * result.pitch, result.pitch);
        return new Product(rows, columns, terms, terms, left.from(first), right.from(first), own);
    }
}
