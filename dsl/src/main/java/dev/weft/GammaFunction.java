package dev.weft;

/** The gamma function, with enough digits to round to a {@code float}. */
final class GammaFunction {
    /** From here on, four terms of Stirling's series give twelve digits. */
    private static final double ASYMPTOTIC = 10;

    private static final double LOG_ROOT_TAU = Math.log(Math.TAU) / 2;

    private GammaFunction() {}

    static double gamma(double x) {
        if (x == 0 || x == Double.POSITIVE_INFINITY) {
            return Math.copySign(Double.POSITIVE_INFINITY, x);
        }
        if (x > 0) {
            return ofPositive(x);
        }
        return x == Math.rint(x) ? Double.NaN : Math.PI / (sinPi(x) * ofPositive(1 - x));
    }

    private static double ofPositive(double x) {
        double shifted = x;
        double product = 1;
        while (shifted < ASYMPTOTIC) {
            product *= shifted;
            shifted++;
        }
        return Math.exp(stirling(shifted)) / product;
    }

    /** The logarithm of gamma. Each coefficient is a Bernoulli number B(2n) over 2n (2n - 1). */
    private static double stirling(double x) {
        double r = 1 / (x * x);
        double correction = (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r / 1680))) / x;
        return (x - 0.5) * Math.log(x) - x + LOG_ROOT_TAU + correction;
    }

    /** Reduces the argument before multiplying by π, which keeps the digits next to the poles. */
    private static double sinPi(double x) {
        double nearest = Math.rint(x);
        double sine = Math.sin(Math.PI * (x - nearest));
        return nearest % 2 == 0 ? sine : -sine;
    }
}
