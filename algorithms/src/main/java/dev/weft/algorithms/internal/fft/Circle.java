package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.NumArray;
import dev.weft.Real;

/** All the roots of unity of a long signal, each as the product of entries in two short tables. */
@DeviceCode
record Circle<R extends Real<R>>(NumArray<R> coarse, NumArray<R> fine, int fineBits) {
    static <R extends Real<R>> Circle<R> of(Constants<R> constants, long length) {
        int bits = (Long.SIZE - Long.numberOfLeadingZeros(length)) / 2;
        return new Circle<>(
                constants.roots(Math.ceilDiv(length, 1L << bits), k -> Root.of(k << bits, length)),
                constants.roots(1L << bits, k -> Root.of(k, length)),
                bits);
    }

    Complex<R> root(long k) {
        return Complex.load(coarse, k >> fineBits).times(Complex.load(fine, k & ((1L << fineBits) - 1)));
    }
}
