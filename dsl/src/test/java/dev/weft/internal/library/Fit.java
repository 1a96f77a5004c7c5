package dev.weft.internal.library;

import static dev.weft.internal.library.Exact.DIGITS;
import static dev.weft.internal.library.Exact.decimal;
import static dev.weft.internal.library.Exact.over;
import static dev.weft.internal.library.Exact.times;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Fits a polynomial to a function, with coefficients that a type can hold. Lawson's iteration takes a least-squares fit
 * towards the least greatest error. Then each coefficient in turn is rounded, and the others make up for that.
 */
final class Fit {
    private static final int POINTS = 120;
    private static final int ITERATIONS = 12;

    private final BigDecimal[] xs = new BigDecimal[POINTS];
    private final BigDecimal[] ys = new BigDecimal[POINTS];
    private final double[] weights = new double[POINTS];
    private final boolean wide;

    /** {@code weight} says how much of an error at each place reaches the result, in proportion to that. */
    Fit(double from, double to, UnaryOperator<BigDecimal> function, DoubleUnaryOperator weight, boolean wide) {
        this.wide = wide;
        for (int i = 0; i < POINTS; i++) {
            double x = (from + to + (to - from) * StrictMath.cos(Math.PI * (i + 0.5) / POINTS)) / 2;
            xs[i] = decimal(x);
            ys[i] = function.apply(xs[i]);
            weights[i] = Math.abs(weight.applyAsDouble(x));
        }
    }

    /**
     * The fewest coefficients, from the constant one, whose weighted error is within a tolerance. As many of the last as
     * that allows have no bits in the low word of a double, since a GPU's instruction has room for just the high one.
     */
    double[] within(double tolerance) {
        for (int count = 1; ; count++) {
            if (greatest(errors(solve(moments(evenly(), count), unknown(count)))) < 2 * tolerance) {
                BigDecimal[][] equations = nearlyMinimax(count);
                double[] terms = rounded(equations, 0);
                if (error(terms) <= tolerance) {
                    return shortened(equations, terms, 1.25 * tolerance);
                }
            }
        }
    }

    private double[] shortened(BigDecimal[][] equations, double[] full, double tolerance) {
        double[] terms = full;
        for (int brief = 1; wide && brief < full.length; brief++) {
            double[] shorter = rounded(equations, brief);
            if (error(shorter) > tolerance) {
                break;
            }
            terms = shorter;
        }
        return terms;
    }

    /** The last so many are cut to their high words first. */
    private double[] rounded(BigDecimal[][] equations, int brief) {
        int count = equations.length;
        double[] terms = unknown(count);
        for (int turn = 0; turn < count; turn++) {
            int n = (count - brief + turn) % count;
            BigDecimal best = solve(equations, terms)[n];
            terms[n] = turn < brief
                    ? Double.longBitsToDouble(
                            (Double.doubleToRawLongBits(best.doubleValue()) + (1L << 31)) & (-1L << 32))
                    : wide ? best.doubleValue() : best.floatValue();
        }
        return terms;
    }

    private static double[] unknown(int count) {
        return IntStream.range(0, count).mapToDouble(_ -> Double.NaN).toArray();
    }

    private double error(double[] terms) {
        return greatest(errors(Arrays.stream(terms).mapToObj(Exact::decimal).toArray(BigDecimal[]::new)));
    }

    private static double[] evenly() {
        return IntStream.range(0, POINTS).mapToDouble(_ -> 1).toArray();
    }

    private static double greatest(double[] errors) {
        return Arrays.stream(errors).max().orElseThrow();
    }

    private BigDecimal[][] nearlyMinimax(int count) {
        double[] emphasis = evenly();
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            double[] errors = errors(solve(moments(emphasis, count), unknown(count)));
            double greatest = greatest(errors);
            Arrays.setAll(emphasis, i -> emphasis[i] * errors[i] / greatest);
        }
        return moments(emphasis, count);
    }

    private double[] errors(BigDecimal[] terms) {
        return IntStream.range(0, POINTS)
                .mapToDouble(i -> {
                    BigDecimal value = BigDecimal.ZERO;
                    for (int n = terms.length - 1; n >= 0; n--) {
                        value = times(value, xs[i]).add(terms[n], DIGITS);
                    }
                    return Math.abs(value.subtract(ys[i]).doubleValue()) * weights[i];
                })
                .toArray();
    }

    /** The normal equations, each with its right side last. */
    private BigDecimal[][] moments(double[] emphasis, int count) {
        BigDecimal[] ofX = new BigDecimal[2 * count];
        BigDecimal[] ofY = new BigDecimal[2 * count];
        Arrays.fill(ofX, BigDecimal.ZERO);
        Arrays.fill(ofY, BigDecimal.ZERO);
        for (int i = 0; i < POINTS; i++) {
            BigDecimal term = decimal(emphasis[i] * weights[i] * weights[i]);
            for (int n = 0; n < 2 * count; n++, term = times(term, xs[i])) {
                ofX[n] = ofX[n].add(term, DIGITS);
                ofY[n] = n < count ? ofY[n].add(times(term, ys[i]), DIGITS) : ofY[n];
            }
        }
        BigDecimal[][] equations = new BigDecimal[count][];
        for (int row = 0; row < count; row++) {
            equations[row] = Arrays.copyOfRange(ofX, row, row + count + 1);
            equations[row][count] = ofY[row];
        }
        return equations;
    }

    /** For the coefficients that are given as NaN. The matrix is positive definite, so it needs no pivoting. */
    private static BigDecimal[] solve(BigDecimal[][] equations, double[] given) {
        int count = equations.length;
        int[] free =
                IntStream.range(0, count).filter(n -> Double.isNaN(given[n])).toArray();
        BigDecimal[][] rows = Arrays.stream(equations).map(BigDecimal[]::clone).toArray(BigDecimal[][]::new);
        for (int last = free.length - 1; last > 0; last--) {
            BigDecimal[] pivot = rows[free[last]];
            for (int earlier = 0; earlier < last; earlier++) {
                BigDecimal[] row = rows[free[earlier]];
                BigDecimal factor = over(row[free[last]], pivot[free[last]]);
                Arrays.setAll(row, column -> row[column].subtract(times(factor, pivot[column]), DIGITS));
            }
        }
        BigDecimal[] terms = Arrays.stream(given)
                .mapToObj(term -> decimal(Double.isNaN(term) ? 0 : term))
                .toArray(BigDecimal[]::new);
        for (int n : free) {
            BigDecimal rest = rows[n][count];
            for (int other = 0; other < count; other++) {
                rest = rest.subtract(times(rows[n][other], terms[other]), DIGITS);
            }
            terms[n] = over(rest, rows[n][n]);
        }
        return terms;
    }
}
