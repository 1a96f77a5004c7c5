package dev.weft.internal.library;

import static java.math.BigDecimal.ONE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the library's functions to their bounds, against exact arithmetic. {@code -Dweft.samples} tries more operands. */
class AccuracyTest {
    private static final int SAMPLES = Integer.getInteger("weft.samples", 150);

    /** Ends of ranges, the places where a function changes method, and the numbers nearest to a multiple of π / 2. */
    private static final double[] HARD = {
        Double.MIN_VALUE,
        Double.MIN_NORMAL,
        Float.MIN_VALUE,
        Float.MIN_NORMAL,
        0x1p-53,
        0x1p-24,
        Math.log(2) / 2,
        425 / 1024.0,
        0.4375,
        0.5,
        171 / 256.0,
        181 / 256.0,
        Math.PI / 4,
        0.875,
        1,
        171 / 128.0,
        Math.PI / 2,
        2,
        Math.PI,
        4,
        6,
        8,
        10,
        22,
        26.5,
        35,
        44,
        87.3,
        88.72,
        89.4,
        103,
        708.4,
        709.78,
        710.4,
        744,
        0x1p16,
        0x1p31,
        0x1.f37c8ap95,
        Float.MAX_VALUE,
        0x1.6ac5b262ca1ffp849,
        Double.MAX_VALUE
    };

    /** {@code doubleUlps} is 0 if there is only a float version. Operands are between {@code from} and {@code to}. */
    record Case(
            String name,
            int arity,
            BinaryOperator<BigDecimal> exact,
            double floatUlps,
            double doubleUlps,
            double from,
            double to) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static Case unary(
            String name, UnaryOperator<BigDecimal> exact, double floatUlps, double doubleUlps, double from, double to) {
        return new Case(name, 1, (a, _) -> exact.apply(a), floatUlps, doubleUlps, from, to);
    }

    /** The bounds for doubles are those of {@code Math}'s documentation. */
    static Stream<Case> cases() {
        double max = Double.MAX_VALUE;
        double least = Double.MIN_VALUE;
        return Stream.of(
                unary("sin", Exact::sin, 1, 1, -max, max),
                unary("cos", Exact::cos, 1, 1, -max, max),
                unary("tan", x -> Exact.over(Exact.sin(x), Exact.cos(x)), 1, 1, -max, max),
                unary("asin", x -> Exact.withCosine(x, Exact::atan2), 1, 1, -1, 1),
                unary("acos", x -> Exact.withCosine(x, (cosine, sine) -> Exact.atan2(sine, cosine)), 1, 1, -1, 1),
                unary("atan", x -> Exact.atan2(x, ONE), 1, 1, -max, max),
                new Case("atan2", 2, Exact::atan2, 1, 2, -max, max),
                unary("exp", Exact::exp, 1, 1, -750, 750),
                unary("exp2", x -> Exact.exp(Exact.times(x, Exact.LN_2)), 1, 0, -160, 160),
                unary("expm1", Exact::expm1, 1, 1, -750, 750),
                unary("sinh", Exact::sinh, 1, 2.5, -750, 750),
                unary("cosh", Exact::cosh, 1, 2.5, -750, 750),
                unary("tanh", Exact::tanh, 1, 2.5, -750, 750),
                unary("log", Exact::log, 1, 1, least, max),
                unary("log2", x -> Exact.over(Exact.log(x), Exact.LN_2), 1, 0, least, max),
                unary("log10", x -> Exact.over(Exact.log(x), Exact.log(BigDecimal.TEN)), 1, 1, least, max),
                unary("log1p", Exact::log1p, 1, 1, Math.nextUp(-1f), max),
                new Case("pow", 2, (x, y) -> Exact.exp(Exact.times(Exact.log(x), y)), 1, 1, least, max),
                unary("cbrt", x -> Exact.exp(Exact.over(Exact.log(x), Exact.decimal(3))), 1, 1, least, max),
                new Case("hypot", 2, Exact::hypot, 1, 1, -max, max),
                unary("rsqrt", x -> Exact.over(ONE, x.sqrt(Exact.DIGITS)), 1, 0, least, max),
                unary("erf", Exact::erf, 2, 2, -7, 7),
                unary("erfc", Exact::erfc, 2, 2, -7, 28),
                unary("gamma", Exact::gamma, 2, 0, -45, 36));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void isWithinItsBound(Case function) throws ReflectiveOperationException {
        check(function, float.class, function.floatUlps);
        if (function.doubleUlps > 0) {
            check(function, double.class, function.doubleUlps);
        }
    }

    private static void check(Case function, Class<?> type, double bound) throws ReflectiveOperationException {
        boolean wide = type == double.class;
        Method method = Transcendentals.class.getMethod(
                function.name, Stream.generate(() -> type).limit(function.arity).toArray(Class<?>[]::new));
        double[] operands = operands(function, wide);
        SplittableRandom random = new SplittableRandom(1);
        for (double a : operands) {
            double b = second(function, a, operands, wide, random);
            Object[] arguments = wide ? new Object[] {a, b} : new Object[] {(float) a, (float) b};
            double actual = ((Number) method.invoke(null, Arrays.copyOf(arguments, function.arity))).doubleValue();
            BigDecimal exact = function.exact.apply(Exact.decimal(a), Exact.decimal(b));
            double rounded = wide ? exact.doubleValue() : exact.floatValue();
            String call = function.name + "(" + (wide ? "" : "(float) ") + a + ", " + b + ") gave " + actual + " for "
                    + rounded;
            if (actual != rounded) {
                assertTrue(Double.isFinite(actual) && Double.isFinite(rounded), call);
                double ulp = wide ? Math.ulp(rounded) : Math.ulp((float) rounded);
                double ulps = Exact.over(Exact.decimal(actual).subtract(exact).abs(), Exact.decimal(ulp))
                        .doubleValue();
                assertTrue(ulps < bound, call + ", which is " + ulps + " ulps out");
            }
        }
    }

    /** The hard ones with their neighbours, then some of any size, some near 1, and some spread evenly. */
    private static double[] operands(Case function, boolean wide) {
        SplittableRandom random = new SplittableRandom(0);
        DoubleStream hard = Arrays.stream(HARD)
                .flatMap(x -> wide
                        ? DoubleStream.of(Math.nextDown(x), x, Math.nextUp(x))
                        : DoubleStream.of(Math.nextDown((float) x), x, Math.nextUp((float) x)))
                .flatMap(x -> DoubleStream.of(x, -x));
        int exponents = wide ? Double.MAX_EXPONENT : Float.MAX_EXPONENT;
        DoubleStream seeded = IntStream.range(0, SAMPLES).mapToDouble(i -> switch (i % 3) {
            case 0 -> Math.scalb(random.nextDouble(-2, 2), random.nextInt(-exponents, exponents));
            case 1 -> random.nextDouble(-2, 2);
            default -> random.nextDouble(Math.max(function.from, -750), Math.min(function.to, 750));
        });
        return DoubleStream.concat(hard, seeded)
                .map(x -> wide ? x : (float) x)
                .filter(x -> x != 0 && x >= function.from && x <= function.to)
                .filter(x -> !(function.name.equals("gamma") && x < 0 && x == Math.rint(x)))
                .toArray();
    }

    /** A power's exponent takes it anywhere in range, where an error in the logarithm counts most. */
    private static double second(
            Case function, double first, double[] operands, boolean wide, SplittableRandom random) {
        double second = function.name.equals("pow") && first != 1
                ? random.nextDouble(-1, 1) * (wide ? 740 : 100) / Math.log(first)
                : operands[random.nextInt(operands.length)];
        return wide ? second : (float) second;
    }

    @Test
    void exactResultsAreExact() {
        List<String> wrong = new ArrayList<>();
        for (int base = 1; base <= 40; base++) {
            int exponent = 0;
            for (long power = 1; power < 1L << 53 && exponent < 60; power *= base, exponent++) {
                if (Transcendentals.pow((double) base, exponent) != (double) power
                        || (power < 1 << 24 && Transcendentals.pow((float) base, exponent) != (float) power)) {
                    wrong.add(base + "^" + exponent);
                }
            }
            assertEquals(base, Transcendentals.cbrt((double) base * base * base));
        }
        assertEquals(List.of(), wrong);
        for (int digits = 0; digits <= 22; digits++) {
            assertEquals(digits, Transcendentals.log10(Double.parseDouble("1e" + digits)));
        }
    }

    @Test
    void theTermsAreThoseThatTheGeneratorDerives() throws IOException {
        for (Map.Entry<String, String> source : TermsGenerator.sources().entrySet()) {
            String kept = Files.readString(TermsGenerator.FOLDER.resolve(source.getKey()));
            assertEquals(source.getValue().replaceAll("\\s", ""), kept.replaceAll("\\s", ""), source.getKey());
        }
    }
}
