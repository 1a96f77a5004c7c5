package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.Double2;
import dev.weft.DoubleArray;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.NumArray;
import dev.weft.Real;

/** A complex number. */
@DeviceCode
record Complex<R extends Real<R>>(R re, R im) {
    /** An entry of an array that holds the two parts of each side by side. */
    static <R extends Real<R>> Complex<R> load(NumArray<R> table, long index) {
        R like = table.zero();
        if (like instanceof F32) {
            return unpack(like, ((FloatArray) table).asLongs().get(index));
        }
        Double2 parts = ((DoubleArray) table).getDouble2(2 * index);
        return new Complex<>(like.valueOf(parts.x()), like.valueOf(parts.y()));
    }

    void store(NumArray<R> table, long index) {
        if (re instanceof F32) {
            ((FloatArray) table).asLongs().set(index, packed());
        } else {
            ((DoubleArray) table).setDouble2(2 * index, new Double2(re.doubleValue(), im.doubleValue()));
        }
    }

    /** Two floats in one word, which a GPU moves at once. */
    long packed() {
        return im.toBits() << Integer.SIZE | Integer.toUnsignedLong((int) re.toBits());
    }

    static <R extends Real<R>> Complex<R> unpack(R like, long word) {
        return new Complex<>(like.fromBits(word), like.fromBits(word >>> Integer.SIZE));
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
