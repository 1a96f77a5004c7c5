package dev.weft;

/** The error function and its complement, with enough digits to round to a {@code float}. */
final class ErrorFunction {
    /** Below this the power series converges quickly, and above it the continued fraction does. */
    private static final double CROSSOVER = 2;

    /** From here on, the complement is below every float. */
    private static final double UNDERFLOW = 11;

    private static final double TWO_OVER_ROOT_PI = 2 / Math.sqrt(Math.PI);
    private static final double[] SERIES = maclaurinCoefficients(30);
    private static final int FRACTION_DEPTH = 20;

    private ErrorFunction() {}

    static double erf(double x) {
        return Math.abs(x) < CROSSOVER ? series(x) : Math.copySign(1 - tail(Math.abs(x)), x);
    }

    static double erfc(double x) {
        return x < CROSSOVER ? 1 - erf(x) : tail(x);
    }

    private static double series(double x) {
        double square = x * x;
        double sum = 0;
        for (int n = SERIES.length - 1; n >= 0; n--) {
            sum = sum * square + SERIES[n];
        }
        return x * sum;
    }

    /** With s = 2x², the complement is (2x/√π) exp(-x²) / (s + 1 - 1·2 / (s + 5 - 3·4 / (s + 9 - …))). */
    private static double tail(double x) {
        if (x > UNDERFLOW) {
            return 0;
        }
        double s = 2 * x * x;
        // Kept as a ratio, so that the whole fraction costs one division.
        double numerator = s + 4 * FRACTION_DEPTH + 1;
        double denominator = 1;
        for (int n = FRACTION_DEPTH; n > 0; n--) {
            double outer = (s + 4 * n - 3) * numerator - (2 * n - 1) * (2 * n) * denominator;
            denominator = numerator;
            numerator = outer;
        }
        return TWO_OVER_ROOT_PI * x * Math.exp(-x * x) * denominator / numerator;
    }

    /** The coefficient of x to the power 2n + 1 is (2/√π) (-1)ⁿ / (n! (2n + 1)). */
    private static double[] maclaurinCoefficients(int count) {
        double[] coefficients = new double[count];
        double term = TWO_OVER_ROOT_PI;
        for (int n = 0; n < count; n++) {
            coefficients[n] = term / (2 * n + 1);
            term /= -(n + 1);
        }
        return coefficients;
    }
}
