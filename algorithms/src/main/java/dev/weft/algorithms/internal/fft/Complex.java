package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.NumArray;
import dev.weft.Real;

/** A complex number. */
@DeviceCode
record Complex<R extends Real<R>>(R re, R im) {
    /** An entry of an array that holds the two parts of each side by side. */
    static <R extends Real<R>> Complex<R> load(NumArray<R> table, long index) {
        return new Complex<>(table.load(2 * index), table.load(2 * index + 1));
    }

    Complex<R> plus(Complex<R> other) {
        return new Complex<>(re.plus(other.re), im.plus(other.im));
    }

    Complex<R> minus(Complex<R> other) {
        return new Complex<>(re.minus(other.re), im.minus(other.im));
    }

    Complex<R> times(Complex<R> other) {
        return new Complex<>(re.fma(other.re, im.times(other.im).negate()), re.fma(other.im, im.times(other.re)));
    }

    Complex<R> scaled(R factor) {
        return new Complex<>(re.times(factor), im.times(factor));
    }

    Complex<R> plusScaled(Complex<R> other, R factor) {
        return new Complex<>(other.re.fma(factor, re), other.im.fma(factor, im));
    }

    Complex<R> timesMinusI() {
        return new Complex<>(im, re.negate());
    }

    Complex<R> conjugate() {
        return new Complex<>(re, im.negate());
    }
}
