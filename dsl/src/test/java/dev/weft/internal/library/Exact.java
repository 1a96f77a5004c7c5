package dev.weft.internal.library;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/** The functions to some sixty digits, from their series. Coefficients are fitted to these, and results are judged by them. */
final class Exact {
    static final MathContext DIGITS = new MathContext(70);

    /** Enough to reduce any double. */
    private static final MathContext MANY_DIGITS = new MathContext(450);

    /** By Machin's formula. */
    static final BigDecimal PI = arc(new BigDecimal("0.2"), -1, MANY_DIGITS)
            .multiply(decimal(16))
            .subtract(
                    arc(ONE.divide(decimal(239), MANY_DIGITS), -1, MANY_DIGITS).multiply(decimal(4)));

    static final BigDecimal HALF_PI = PI.divide(TWO);
    static final BigDecimal LN_2 = arc(over(ONE, decimal(3)), 1, DIGITS).multiply(TWO);
    private static final BigDecimal ROOT_PI = PI.sqrt(DIGITS);

    private Exact() {}

    static BigDecimal decimal(double value) {
        return new BigDecimal(value);
    }

    static BigDecimal times(BigDecimal a, BigDecimal b) {
        return a.multiply(b, DIGITS);
    }

    static BigDecimal over(BigDecimal a, BigDecimal b) {
        return a.divide(b, DIGITS);
    }

    /** Each term is the one before times a factor, and times the nth ratio. It ends when terms no longer count. */
    private static BigDecimal series(
            BigDecimal first, BigDecimal factor, IntFunction<long[]> ratio, MathContext digits) {
        BigDecimal sum = first;
        BigDecimal term = first;
        for (int n = 1; term.abs().scaleByPowerOfTen(digits.getPrecision()).compareTo(sum.abs()) > 0; n++) {
            long[] parts = ratio.apply(n);
            term = term.multiply(factor, digits)
                    .multiply(BigDecimal.valueOf(parts[0]))
                    .divide(BigDecimal.valueOf(parts[1]), digits);
            sum = sum.add(term, digits);
        }
        return sum;
    }

    /** The arc tangent of a small number for a sign of -1, and its hyperbolic kin for 1. */
    private static BigDecimal arc(BigDecimal x, int sign, MathContext digits) {
        return series(x, x.multiply(x, digits), n -> new long[] {sign * (2L * n - 1), 2L * n + 1}, digits);
    }

    static BigDecimal exp(BigDecimal x) {
        int halvings = over(x, LN_2).intValue();
        BigDecimal r = x.subtract(LN_2.multiply(decimal(halvings)), DIGITS);
        return times(expm1(r).add(ONE, DIGITS), TWO.pow(halvings, DIGITS));
    }

    static BigDecimal expm1(BigDecimal x) {
        return x.abs().compareTo(ONE) < 0
                ? series(x, x, n -> new long[] {1, n + 1}, DIGITS)
                : exp(x).subtract(ONE, DIGITS);
    }

    static BigDecimal log(BigDecimal x) {
        int halvings = (int) Math.round(Math.log(x.doubleValue()) / Math.log(2));
        BigDecimal fraction = times(x, TWO.pow(-halvings, DIGITS)).subtract(ONE);
        return log1p(fraction).add(LN_2.multiply(decimal(halvings)), DIGITS);
    }

    static BigDecimal log1p(BigDecimal x) {
        return x.abs().compareTo(decimal(0.5)) < 0
                ? arc(over(x, x.add(TWO)), 1, DIGITS).multiply(TWO)
                : log(x.add(ONE));
    }

    static BigDecimal sin(BigDecimal x) {
        BigDecimal halfTurns = x.divide(PI, 0, RoundingMode.HALF_EVEN);
        BigDecimal r = x.subtract(PI.multiply(halfTurns), DIGITS);
        BigDecimal sine = series(r, times(r, r), n -> new long[] {-1, 2L * n * (2 * n + 1)}, DIGITS);
        return halfTurns.toBigInteger().testBit(0) ? sine.negate() : sine;
    }

    static BigDecimal cos(BigDecimal x) {
        return sin(x.add(HALF_PI));
    }

    /** Halves the angle until the series is quick. */
    static BigDecimal atan2(BigDecimal y, BigDecimal x) {
        if (x.signum() < 0) {
            return PI.multiply(decimal(y.signum() < 0 ? -1 : 1)).subtract(atan2(y, x.negate()), DIGITS);
        }
        return y.abs().multiply(decimal(4)).compareTo(x) < 0
                ? arc(over(y, x), -1, DIGITS)
                : atan2(y, x.add(hypot(x, y), DIGITS)).multiply(TWO);
    }

    static BigDecimal hypot(BigDecimal x, BigDecimal y) {
        return times(x, x).add(times(y, y), DIGITS).sqrt(DIGITS);
    }

    /** Applies a function to a sine and its cosine. */
    static BigDecimal withCosine(BigDecimal sine, BinaryOperator<BigDecimal> function) {
        return function.apply(sine, ONE.subtract(sine.multiply(sine), DIGITS).sqrt(DIGITS));
    }

    static BigDecimal sinh(BigDecimal x) {
        return expm1(x).subtract(expm1(x.negate()), DIGITS).divide(TWO);
    }

    static BigDecimal cosh(BigDecimal x) {
        return exp(x).add(exp(x.negate()), DIGITS).divide(TWO);
    }

    static BigDecimal tanh(BigDecimal x) {
        BigDecimal rise = expm1(x.multiply(TWO));
        return over(rise, rise.add(TWO, DIGITS));
    }

    static BigDecimal erf(BigDecimal x) {
        BigDecimal sum = series(x, times(x, x), n -> new long[] {2, 2L * n + 1}, DIGITS);
        return over(times(sum.multiply(TWO), exp(times(x, x).negate())), ROOT_PI);
    }

    /** Far out, by Laplace's continued fraction. */
    static BigDecimal erfc(BigDecimal x) {
        if (x.compareTo(decimal(6)) < 0) {
            return ONE.subtract(erf(x), DIGITS);
        }
        BigDecimal fraction = x;
        for (int n = 120; n > 0; n--) {
            fraction = x.add(over(decimal(n / 2.0), fraction), DIGITS);
        }
        return over(exp(times(x, x).negate()), times(fraction, ROOT_PI));
    }

    /** Euler's integral, as far as 200, by its series. That leaves out less than 10^-40 of it, for an argument below 40. */
    static BigDecimal gamma(BigDecimal x) {
        BigDecimal end = decimal(200);
        BigDecimal sum = ZERO;
        BigDecimal term = over(ONE, x);
        for (int n = 1; n < 600; n++) {
            sum = sum.add(term, DIGITS);
            term = over(times(term, end), x.add(decimal(n)));
        }
        return times(sum, exp(times(x, log(end)).subtract(end)));
    }
}
