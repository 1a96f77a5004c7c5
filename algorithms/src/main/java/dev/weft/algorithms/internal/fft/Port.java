package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.algorithms.internal.element.Quad;
import dev.weft.algorithms.internal.move.Axes;

/**
 * Where a transform reads or writes its signals, and what it does to each point on the way. Inverse, real and Bluestein
 * transforms are all the forward complex one, between other ports.
 *
 * @param starts where each signal starts
 * @param stride from one point to the next
 * @param toImaginary from a point's real part to its imaginary one, or 0 if it has none
 * @param points how many a signal has. Where there are factors, later ones are read as 0, and not written.
 * @param conjugates whether a point is conjugated, which comes before its factor
 * @param factors a complex factor for each point, or none at all
 * @param isPaired whether there are no factors, and each point is a complex number that one access can move, at an index that fits an {@code int}
 */
@DeviceCode
record Port<R extends Real<R>>(
        NumArray<R> array,
        Axes starts,
        long stride,
        long toImaginary,
        long points,
        Form form,
        boolean conjugates,
        NumArray<R> factors,
        boolean isPaired) {
    Complex<R> conjugated(Complex<R> value) {
        return new Complex<>(value.re(), conjugates ? value.im().negate() : value.im());
    }

    /** The reads are not under a condition, so that none waits for another. */
    Quad<Complex<R>> load(long start, Quad<Long> wanted) {
        Quad<Complex<R>> stored = wanted.map(point -> {
            long at = start + Math.clamp(isMirrored(point) ? points - point : point, 0, points - 1) * stride;
            return new Complex<>(array.load(at), array.load(at + toImaginary));
        });
        if (form == Form.COMPLEX && factors.length() == 0) {
            return stored.map(this::conjugated);
        }
        return Quad.of(i -> expanded(stored.get(i), wanted.get(i)));
    }

    private Complex<R> expanded(Complex<R> stored, long point) {
        R zero = array.zero();
        if (point >= points) {
            return new Complex<>(zero, zero);
        }
        boolean real = form == Form.REAL || (form == Form.HERMITIAN && (point == 0 || 2 * point == points));
        return adjusted(new Complex<>(stored.re(), real ? zero : stored.im()), conjugates != isMirrored(point), point);
    }

    private boolean isMirrored(long point) {
        return form == Form.HERMITIAN && 2 * point > points;
    }

    void store(long start, long point, Complex<R> value) {
        if (point < (form == Form.HERMITIAN ? points / 2 + 1 : points)) {
            Complex<R> result = adjusted(value, conjugates, point);
            array.store(start + point * stride, result.re());
            if (form != Form.REAL) {
                array.store(start + point * stride + toImaginary, result.im());
            }
        }
    }

    private Complex<R> adjusted(Complex<R> value, boolean conjugate, long point) {
        Complex<R> turned = conjugate ? value.conjugate() : value;
        return factors.length() == 0 ? turned : turned.times(Complex.load(factors, point));
    }
}
