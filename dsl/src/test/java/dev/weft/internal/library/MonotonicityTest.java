package dev.weft.internal.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code Math} promises that a result does not fall where the true function rises. */
class MonotonicityTest {
    private static final int SAMPLES = 2000 * Integer.getInteger("weft.samples", 150);

    record Rising(String name, DoubleUnaryOperator function, double from, double to) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Rising> cases() {
        return Stream.of(
                new Rising("sin", Transcendentals::sin, -1.57, 1.57),
                new Rising("cos", Transcendentals::cos, -3.14, 0),
                new Rising("tan", Transcendentals::tan, -1.57, 1.57),
                new Rising("asin", Transcendentals::asin, -1, 1),
                new Rising("acos", x -> -Transcendentals.acos(x), -1, 1),
                new Rising("atan", Transcendentals::atan, -40, 40),
                new Rising("atan2", y -> Transcendentals.atan2(y, 3.3), -40, 40),
                new Rising("exp", Transcendentals::exp, -40, 40),
                new Rising("expm1", Transcendentals::expm1, -40, 40),
                new Rising("log", Transcendentals::log, 0, 40),
                new Rising("log10", Transcendentals::log10, 0, 40),
                new Rising("log1p", Transcendentals::log1p, -1, 40),
                new Rising("pow of a base", x -> Transcendentals.pow(x, 0.3), 0, 40),
                new Rising("pow of an exponent", y -> Transcendentals.pow(1.7, y), -40, 40),
                new Rising("hypot", x -> Transcendentals.hypot(x, 3.3), 0, 40));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void neighboursAreInOrder(Rising rising) {
        List<Double> falls = operands()
                .filter(x -> x > rising.from && x < rising.to)
                .filter(x -> rising.function.applyAsDouble(Math.nextUp(x)) < rising.function.applyAsDouble(x))
                .limit(3)
                .boxed()
                .toList();
        assertEquals(List.of(), falls);
    }

    /** Seeded ones, mostly just below a power of two, where neighbours are closest; and those around the exponential's seams. */
    private static DoubleStream operands() {
        SplittableRandom random = new SplittableRandom(0);
        DoubleStream seeded = DoubleStream.generate(() -> Math.scalb(
                        (random.nextBoolean() ? 1 : -1) * (2 - Math.pow(random.nextDouble(), 3)),
                        random.nextInt(-6, 3)))
                .limit(SAMPLES);
        DoubleStream seams = IntStream.range(-60, 60)
                .mapToDouble(k -> (k + 0.5) * Math.log(2))
                .flatMap(seam -> IntStream.range(-8, 8).mapToDouble(i -> seam + i * Math.ulp(seam)));
        return DoubleStream.concat(seeded, seams);
    }
}
