package dev.weft.internal.library;

import static dev.weft.internal.library.Exact.DIGITS;
import static dev.weft.internal.library.Exact.decimal;
import static dev.weft.internal.library.Exact.over;
import static dev.weft.internal.library.Exact.times;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Derives the constants and polynomials of the device library's functions. Run it in {@code dsl} to write them again. */
final class TermsGenerator {
    static final Path FOLDER = Path.of("src/main/java/dev/weft/internal/library");

    private static final String HEADER = """
            package dev.weft.internal.library;

            import dev.weft.DeviceCode;

            /** %s {@code TermsGenerator} writes this file. */
            @DeviceCode
            final class %s {
            """;

    /** A little over ln(2) / 2, and over the square of π / 4, since reductions may pick the next nearest multiple. */
    private static final double HALF_LN_2 = 0.3467;

    private static final double SQUARED_EIGHTH_TURN = 0.6225;

    private final boolean wide;
    private final String type;
    private final String box;
    private final StringBuilder fields = new StringBuilder();
    private final StringBuilder methods = new StringBuilder();

    private TermsGenerator(boolean wide) {
        this.wide = wide;
        type = wide ? "double" : "float";
        box = wide ? "Double" : "Float";
    }

    public static void main(String[] args) throws IOException {
        for (Map.Entry<String, String> source : sources().entrySet()) {
            Files.writeString(FOLDER.resolve(source.getKey()), source.getValue());
        }
    }

    static Map<String, String> sources() {
        return Map.of(
                "FloatTerms.java",
                new TermsGenerator(false).source(),
                "DoubleTerms.java",
                new TermsGenerator(true).source(),
                "PiDigits.java",
                piDigits());
    }

    private String source() {
        exponentials();
        logarithms();
        trigonometry();
        specialFunctions();
        return HEADER.formatted("Constants and polynomials.", box + "Terms") + fields + "\n    private " + box
                + "Terms() {}\n" + methods + "}\n";
    }

    private void exponentials() {
        pair("LN_2", Exact.LN_2);
        pair("LOG2_E", over(ONE, Exact.LN_2));
        polynomial(
                "exp",
                "(exp(x) - 1 - x) / x²",
                -HALF_LN_2,
                HALF_LN_2,
                x -> after(Exact.expm1(x), x, 1),
                x -> x * x / StrictMath.exp(x),
                0.12);
        polynomial(
                "exp2",
                "(2^x - 1) / x",
                -0.5,
                0.5,
                x -> over(Exact.expm1(times(x, Exact.LN_2)), x),
                x -> x / StrictMath.pow(2, x),
                0.15);
        polynomial(
                "expm1",
                "(exp(x) - 1 - x - x² / 2) / x³",
                -HALF_LN_2,
                HALF_LN_2,
                x -> over(after(Exact.expm1(x), x, 1).subtract(decimal(0.5)), x),
                x -> x * x,
                0.03);
        double bend = constant("TANH_BEND", 0.875);
        odd("tanh", bend * bend, Exact::tanh, 0.1);
        polynomial(
                "tanhTail",
                "-2 / (1 + x)",
                0,
                StrictMath.exp(-2 * bend),
                x -> over(decimal(-2), x.add(ONE)),
                x -> x / 0.7,
                0.05);
    }

    private void logarithms() {
        pair("LOG10_E", over(ONE, Exact.log(BigDecimal.TEN)));
        pair("THIRD", over(ONE, decimal(3)));
        // Near 2/3 and 1/√2, with few bits, so that a double's low word plays no part in finding its exponent.
        double least = constant("LOG_LEAST", 171 / 256.0);
        constant("ATANH_LEAST", 181 / 256.0);
        polynomial(
                "log",
                "(log(1 + x) - x) / x²",
                least - 1,
                2 * least - 1,
                x -> after(Exact.log1p(x), x, 1),
                x -> x * x / StrictMath.log1p(x),
                0.12);
        polynomial(
                "atanh",
                "(2 atanh(r) - 2 r - 2 r³ / 3) / r⁵, where x = r²",
                0,
                0.02947,
                x -> {
                    BigDecimal r = x.sqrt(DIGITS);
                    BigDecimal atanh =
                            Exact.log1p(r).subtract(Exact.log1p(r.negate())).divide(TWO);
                    return over(after(atanh, r, 2).subtract(over(ONE, decimal(3))), x)
                            .multiply(TWO);
                },
                x -> x * x / 2,
                wide ? 1e-4 : 1e-3);
        if (!wide) {
            // The bits over 2^23 are the logarithm plus 127, less a gap of up to 0.086. This takes the gap to be half
            // that.
            fields.append("    static final int RSQRT_BIAS = " + Math.round(1.5 * (127 - 0.043) * 0x1p23) + ";\n");
        }
    }

    private void trigonometry() {
        constant("HALF_PI_REST", round(pair("HALF_PI", Exact.HALF_PI)));
        constant("TWO_OVER_PI", round(over(ONE, Exact.HALF_PI)));
        UnaryOperator<BigDecimal> sine = x -> after(Exact.sin(x.sqrt(DIGITS)), x.sqrt(DIGITS), 2);
        UnaryOperator<BigDecimal> cosine = x -> over(Exact.cos(x.sqrt(DIGITS)).subtract(ONE), x);
        double[] cosines = fit(0, SQUARED_EIGHTH_TURN, cosine, x -> x / StrictMath.cos(Math.sqrt(x)), 0.08);
        double[] sines = Arrays.copyOf(fit(0, SQUARED_EIGHTH_TURN, sine, x -> x, 0.12), cosines.length);
        horner(
                "cosineOrSine",
                "boolean cos, ",
                "(cos(r) - 1) / r² or (sin(r) - r) / r³, where x = r²",
                cosines.length,
                n -> "cos ? " + literal(cosines[n]) + " : " + literal(sines[n]));
        polynomial(
                "sineTail",
                "(sin(r) - r + r³ / 6) / r⁵, where x = r²",
                0,
                SQUARED_EIGHTH_TURN,
                x -> over(sine.apply(x).add(over(ONE, decimal(6))), x),
                x -> x * x,
                0.03);
        polynomial(
                "cosineTail",
                "(cos(r) - 1 + r² / 2) / r⁴, where x = r²",
                0,
                SQUARED_EIGHTH_TURN,
                x -> over(cosine.apply(x).add(decimal(0.5)), x),
                x -> x * x,
                0.03);
        odd("asin", 0.25, x -> Exact.withCosine(x, Exact::atan2), 0.05);
        double bend = constant("ATAN_BEND", 425 / 1024.0);
        odd("atan", bend * bend, x -> Exact.atan2(x, ONE), 0.05);
    }

    private void specialFunctions() {
        polynomial(
                "erf",
                "erf(r) / r - 1, where x = r²",
                0,
                1,
                x -> over(Exact.erf(x.sqrt(DIGITS)), x.sqrt(DIGITS)).subtract(ONE),
                _ -> 1,
                0.4);
        double end = constant("ERF_END", wide ? 6 : 4);
        // The floor keeps the error small enough that the exponential is in proportion to it.
        polynomial(
                "erfcExponent",
                "log2(erfc(1 + x))",
                0,
                end - 1,
                x -> over(Exact.log(Exact.erfc(x.add(ONE))), Exact.LN_2),
                x -> 0.7 * Math.max(Exact.erfc(decimal(x + 1)).doubleValue(), 4 * epsilon()),
                0.4);
        double from = constant("ERFC_START", 0.4375);
        double to = constant("ERFC_END", wide ? 27.5 : 10.25);
        polynomial(
                "erfcFactor",
                "erfc(r) exp(r²) (r + ½) - ⅝, where x = (r - 3) / (r + 3)",
                (from - 3) / (from + 3),
                (to - 3) / (to + 3),
                x -> {
                    BigDecimal r = over(x.add(ONE), ONE.subtract(x)).multiply(decimal(3));
                    return times(times(Exact.erfc(r), Exact.exp(times(r, r))), r.add(decimal(0.5)))
                            .subtract(decimal(0.625));
                },
                _ -> 1.6,
                0.4);
        if (!wide) {
            pair("LOG_ROOT_TAU", Exact.log(Exact.PI.multiply(TWO)).divide(TWO));
        }
    }

    /** What follows x in a series, over the power of x that is so many higher. */
    private static BigDecimal after(BigDecimal value, BigDecimal x, int powers) {
        return over(value.subtract(x), x.pow(1 + powers, DIGITS));
    }

    private void odd(String name, double greatestSquare, UnaryOperator<BigDecimal> function, double tolerance) {
        polynomial(
                name,
                "(" + name + "(r) - r) / r³, where x = r²",
                0,
                greatestSquare,
                x -> after(function.apply(x.sqrt(DIGITS)), x.sqrt(DIGITS), 2),
                x -> x,
                tolerance);
    }

    private void polynomial(
            String name,
            String meaning,
            double from,
            double to,
            UnaryOperator<BigDecimal> function,
            DoubleUnaryOperator weight,
            double tolerance) {
        double[] terms = fit(from, to, function, weight, tolerance);
        horner(name, "", meaning, terms.length, n -> literal(terms[n]));
    }

    /** The tolerance is in halves of an ulp of 1. */
    private double[] fit(
            double from, double to, UnaryOperator<BigDecimal> function, DoubleUnaryOperator weight, double tolerance) {
        return new Fit(from, to, function, weight, wide).within(tolerance * epsilon());
    }

    private void horner(String name, String parameters, String meaning, int count, IntFunction<String> term) {
        methods.append(
                "\n    /** " + meaning + ". */\n    static " + type + " " + name + "(" + parameters + type + " x) {\n");
        String sum = term.apply(count - 1);
        for (int n = count - 2; n >= 0; n--) {
            methods.append("        " + (n > 0 ? type + " p" + n + " = " : "return ") + "Math.fma(" + sum + ", x, "
                    + term.apply(n) + ");\n");
            sum = "p" + n;
        }
        methods.append("    }\n");
    }

    /** Returns what is left over. */
    private BigDecimal pair(String name, BigDecimal value) {
        double high = round(value);
        double low = round(value.subtract(decimal(high)));
        fields.append("    static final " + box + "Pair " + name + " = new " + box + "Pair(" + literal(high) + ", "
                + literal(low) + ");\n");
        return value.subtract(decimal(high)).subtract(decimal(low));
    }

    private double constant(String name, double value) {
        fields.append("    static final " + type + " " + name + " = " + literal(value) + ";\n");
        return value;
    }

    private double epsilon() {
        return wide ? 0x1p-53 : 0x1p-24;
    }

    private double round(BigDecimal value) {
        return wide ? value.doubleValue() : value.floatValue();
    }

    private String literal(double value) {
        return wide ? Double.toString(value) : (float) value + "f";
    }

    private static String piDigits() {
        int words = 21;
        BigInteger bits = TWO.pow(Long.SIZE * (words - 1))
                .divideToIntegralValue(Exact.HALF_PI)
                .toBigInteger();
        StringBuilder text = new StringBuilder(HEADER.formatted("Bits for reducing large angles.", "PiDigits"));
        text.append("    /** π / 4, times 2^64. */\n    static final long QUARTER_PI = "
                + hex(Exact.PI.multiply(TWO.pow(62)).toBigInteger()) + ";\n\n");
        text.append("    private PiDigits() {}\n\n    /** 2 / π, 64 bits at a time. Word 0 is before the point. */\n");
        text.append("    static long twoOverPi(int word) {\n        return switch (word) {\n");
        for (int word = 1; word < words; word++) {
            text.append(
                    "            case " + word + " -> " + hex(bits.shiftRight(Long.SIZE * (words - 1 - word))) + ";\n");
        }
        return text + "            default -> 0;\n        };\n    }\n}\n";
    }

    private static String hex(BigInteger bits) {
        return String.format(Locale.ROOT, "0x%016XL", bits.longValue());
    }
}
