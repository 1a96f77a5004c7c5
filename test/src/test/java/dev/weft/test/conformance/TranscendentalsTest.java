package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** {@code Math} and {@code FloatMath} stay within OpenCL's bounds, and have Java's special cases. */
class TranscendentalsTest {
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
        // Only in FloatMath:
        EXP2,
        LOG2,
        RSQRT,
        ERF,
        ERFC,
        GAMMA
    }

    /** The bounds of OpenCL C's full profile, which are the same for both precisions. */
    private static int allowedUlps(Curve curve) {
        return switch (curve) {
            case LOG1P, CBRT, RSQRT -> 2;
            case EXP, EXP2, EXPM1, LOG, LOG2, LOG10 -> 3;
            case SIN, COS, ASIN, ACOS, SINH, COSH, HYPOT -> 4;
            case TAN, ATAN, TANH -> 5;
            case ATAN2 -> 6;
            case POW, ERF, ERFC, GAMMA -> 16;
        };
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

    private static float apply(Curve curve, float a, float b) {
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
                double tolerance = (allowedUlps(curve) + 0.5) * Math.ulp(expected); // the host rounds too
                assertClose(curve, in[2 * i], in[2 * i + 1], expected, actual[i], tolerance);
            }
        }));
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
        assertAll(EnumSet.range(Curve.SIN, Curve.HYPOT).stream().map(curve -> () -> {
            TranscendentalsTestKernels.doubles(device, Range.over(out), curve, operands, out);
            double[] actual = out.toArray();
            for (int i = 0; i < actual.length; i++) {
                double expected = apply(curve, in[2 * i], in[2 * i + 1]);
                if (curve == Curve.POW && Double.compare(expected, actual[i]) != 0) {
                    // HotSpot's own pow has the wrong sign for -0.0 to the power -(2^52 - 0.5).
                    expected = StrictMath.pow(in[2 * i], in[2 * i + 1]);
                }
                double tolerance = (allowedUlps(curve) + 1) * Math.ulp(expected); // the host has an ulp of its own
                assertClose(curve, in[2 * i], in[2 * i + 1], expected, actual[i], tolerance);
            }
        }));
    }
}
