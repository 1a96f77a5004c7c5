package dev.weft.examples;

import dev.weft.DeviceCode;

/** A complex number, for {@link Newton} and its callers. */
@DeviceCode
record Complex(float re, float im) {
    Complex plus(float real) {
        return new Complex(re + real, im);
    }

    Complex minus(Complex other) {
        return new Complex(re - other.re, im - other.im);
    }

    Complex times(float factor) {
        return new Complex(re * factor, im * factor);
    }

    Complex times(Complex other) {
        return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
    }

    Complex over(Complex other) {
        return times(new Complex(other.re, -other.im)).times(1 / (other.re * other.re + other.im * other.im));
    }
}
