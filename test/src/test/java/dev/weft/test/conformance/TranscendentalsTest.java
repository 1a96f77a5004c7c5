package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.DoubleMath;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** {@code Math} and {@code FloatMath} give the library's bits on every device, and have Java's special cases. */
class TranscendentalsTest {
    /** Of the results that {@code cpu} gives. It changes only if the library does. */
    private static final int DIGEST_OF_DOUBLES = -634168822;

    enum Curve {
        SIN,
        COS,
        TAN,
        ASIN,
        ACOS,
        ATAN,
        ATAN2,
        SINH,
        COSH,
        TANH,
        EXP,
        EXPM1,
        LOG,
        LOG10,
        LOG1P,
        POW,
        CBRT,
        HYPOT,
        ERF,
        ERFC,
        // Only in FloatMath:
        EXP2,
        LOG2,
        RSQRT,
        GAMMA
    }

    /** Pairs of edge values, then seeded pairs of moderate size. */
    private static double[] operands(double[] edges) {
        DoubleStream pairs =
                Arrays.stream(edges).flatMap(a -> Arrays.stream(edges).flatMap(b -> DoubleStream.of(a, b)));
        var random = new Random(4);
        DoubleStream moderate =
                DoubleStream.generate(() -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-4, 7)));
        return DoubleStream.concat(pairs, moderate.limit(4000)).toArray();
    }

    private static void assertClose(Curve curve, double a, double b, double expected, double actual, double tolerance) {
        Supplier<String> call = () -> curve + "(" + a + ", " + b + ")";
        if (Double.isFinite(expected) && (expected != 0 || actual != 0)) {
            assertEquals(expected, actual, tolerance, call);
        } else {
            assertEquals(expected, actual, call);
        }
    }

    static float apply(Curve curve, float a, float b) {
        return switch (curve) {
            case SIN -> FloatMath.sin(a);
            case COS -> FloatMath.cos(a);
            case TAN -> FloatMath.tan(a);
            case ASIN -> FloatMath.asin(a);
            case ACOS -> FloatMath.acos(a);
            case ATAN -> FloatMath.atan(a);
            case ATAN2 -> FloatMath.atan2(a, b);
            case SINH -> FloatMath.sinh(a);
            case COSH -> FloatMath.cosh(a);
            case TANH -> FloatMath.tanh(a);
            case EXP -> FloatMath.exp(a);
            case EXPM1 -> FloatMath.expm1(a);
            case LOG -> FloatMath.log(a);
            case LOG10 -> FloatMath.log10(a);
            case LOG1P -> FloatMath.log1p(a);
            case POW -> FloatMath.pow(a, b);
            case CBRT -> FloatMath.cbrt(a);
            case HYPOT -> FloatMath.hypot(a, b);
            case EXP2 -> FloatMath.exp2(a);
            case LOG2 -> FloatMath.log2(a);
            case RSQRT -> FloatMath.rsqrt(a);
            case ERF -> FloatMath.erf(a);
            case ERFC -> FloatMath.erfc(a);
            case GAMMA -> FloatMath.gamma(a);
        };
    }

    @Kernel
    static void floats(WorkItem it, Curve curve, FloatArray operands, FloatArray out) {
        out.set(it.index(), apply(curve, operands.get(2 * it.index()), operands.get(2 * it.index() + 1)));
    }

    @DeviceTest
    void floats(Device device) {
        boolean mayFlush = !device.info().hasExactFloats();
        float[] edges = Edges.floats();
        float[] in = Edges.toFloats(operands(
                IntStream.range(0, edges.length).mapToDouble(i -> edges[i]).toArray()));
        FloatArray operands = FloatArray.of(device, in);
        FloatArray out = FloatArray.allocate(device, in.length / 2);
        assertAll(Arrays.stream(Curve.values()).map(curve -> () -> {
            TranscendentalsTestKernels.floats(device, Range.over(out), curve, operands, out);
            float[] actual = out.toArray();
            for (int i = 0; i < actual.length; i++) {
                float expected = apply(curve, in[2 * i], in[2 * i + 1]);
                if (!mayFlush) {
                    assertEquals(expected, actual[i], curve + "(" + in[2 * i] + ", " + in[2 * i + 1] + ")");
                } else if (!isSubnormal(in[2 * i])
                        && !isSubnormal(in[2 * i + 1])
                        && !(isSubnormal(expected) && actual[i] == 0)) {
                    assertClose(curve, in[2 * i], in[2 * i + 1], expected, actual[i], 2 * Math.ulp(expected));
                }
            }
        }));
    }

    private static boolean isSubnormal(float value) {
        return value != 0 && Math.abs(value) < Float.MIN_NORMAL;
    }

    private static double apply(Curve curve, double a, double b) {
        return switch (curve) {
            case SIN -> Math.sin(a);
            case COS -> Math.cos(a);
            case TAN -> Math.tan(a);
            case ASIN -> Math.asin(a);
            case ACOS -> Math.acos(a);
            case ATAN -> Math.atan(a);
            case ATAN2 -> Math.atan2(a, b);
            case SINH -> Math.sinh(a);
            case COSH -> Math.cosh(a);
            case TANH -> Math.tanh(a);
            case EXP -> Math.exp(a);
            case EXPM1 -> Math.expm1(a);
            case LOG -> Math.log(a);
            case LOG10 -> Math.log10(a);
            case LOG1P -> Math.log1p(a);
            case POW -> Math.pow(a, b);
            case CBRT -> Math.cbrt(a);
            case ERF -> DoubleMath.erf(a);
            case ERFC -> DoubleMath.erfc(a);
            default -> Math.hypot(a, b);
        };
    }

    @Kernel
    static void doubles(WorkItem it, Curve curve, DoubleArray operands, DoubleArray out) {
        out.set(it.index(), apply(curve, operands.get(2 * it.index()), operands.get(2 * it.index() + 1)));
    }

    @DeviceTest
    void doubles(Device device) {
        Needs.fp64(device);
        double[] in = operands(Edges.doubles());
        DoubleArray operands = DoubleArray.of(device, in);
        DoubleArray out = DoubleArray.allocate(device, in.length / 2);
        List<Integer> digests = new ArrayList<>();
        assertAll(EnumSet.range(Curve.SIN, Curve.ERFC).stream().map(curve -> () -> {
            TranscendentalsTestKernels.doubles(device, Range.over(out), curve, operands, out);
            double[] actual = out.toArray();
            for (int i = 0; i < actual.length; i++) {
                double expected = apply(curve, in[2 * i], in[2 * i + 1]);
                if (curve == Curve.POW && Double.compare(expected, actual[i]) != 0) {
                    // HotSpot's own pow has the wrong sign for -0.0 to the power -(2^52 - 0.5).
                    expected = StrictMath.pow(in[2 * i], in[2 * i + 1]);
                }
                double tolerance = allowedUlps(curve) * Math.ulp(expected);
                assertClose(curve, in[2 * i], in[2 * i + 1], expected, actual[i], tolerance);
            }
            digests.add(Arrays.hashCode(actual));
        }));
        if (!device.info().id().equals("reference")) {
            assertEquals(DIGEST_OF_DOUBLES, digests.hashCode(), "other devices give other bits");
        }
    }

    /** From the JVM's result, which has an error of its own. {@code AccuracyTest} measures from the truth. */
    private static int allowedUlps(Curve curve) {
        return switch (curve) {
            case ERF, ERFC -> 0;
            case ATAN2, SINH, COSH, TANH -> 3;
            default -> 1;
        };
    }

    private static final float[] TABLE = {
        FloatMath.sin(1e30f), FloatMath.pow(1.1f, 9.5f), FloatMath.rsqrt(3), FloatMath.erfc(2)
    };

    @Kernel
    static void ofConstants(WorkItem it, FloatArray out) {
        out.set(it.x(), it.x() < TABLE.length ? TABLE[it.x()] : FloatMath.gamma(4.5f) + FloatMath.tanh(0.3f));
    }

    @DeviceTest
    void theCompilerGivesTheSameBits(Device device) {
        Needs.exactFloats(device);
        float[] expected = Arrays.copyOf(TABLE, TABLE.length + 1);
        expected[TABLE.length] = FloatMath.gamma(4.5f) + FloatMath.tanh(0.3f);
        FloatArray out = FloatArray.allocate(device, expected.length);
        TranscendentalsTestKernels.ofConstants(device, Range.over(out), out);
        assertArrayEquals(expected, out.toArray());
    }
}
