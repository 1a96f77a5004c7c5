package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.DoubleMath;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;

/** PTX has few functions, so under {@code fastMath} each is either the hardware's or linked from Weft's library. */
class FastMathTest {
    private static final int CASES = 25;
    private static final float[] OPERANDS = {0.3f, 0.9f, -0.6f, 2.5f, 0, Float.POSITIVE_INFINITY, Float.NaN};
    private static final float SECOND = 1.75f;

    private static float ofFloats(int which, float a, float b) {
        return switch (which) {
            case 0 -> FloatMath.sin(a);
            case 1 -> FloatMath.cos(a);
            case 2 -> FloatMath.tan(a);
            case 3 -> FloatMath.asin(a);
            case 4 -> FloatMath.acos(a);
            case 5 -> FloatMath.atan(a);
            case 6 -> FloatMath.sinh(a);
            case 7 -> FloatMath.cosh(a);
            case 8 -> FloatMath.tanh(a);
            case 9 -> FloatMath.exp(a);
            case 10 -> FloatMath.exp2(a);
            case 11 -> FloatMath.expm1(a);
            case 12 -> FloatMath.log(a);
            case 13 -> FloatMath.log2(a);
            case 14 -> FloatMath.log10(a);
            case 15 -> FloatMath.log1p(a);
            case 16 -> FloatMath.rsqrt(a);
            case 17 -> FloatMath.cbrt(a);
            case 18 -> FloatMath.erf(a);
            case 19 -> FloatMath.erfc(a);
            case 20 -> FloatMath.gamma(a);
            case 21 -> FloatMath.atan2(a, b);
            case 22 -> FloatMath.pow(a, b);
            case 23 -> FloatMath.hypot(a, b);
            default -> a % b;
        };
    }

    private static double ofDoubles(int which, double a, double b) {
        return switch (which) {
            case 0 -> Math.sin(a);
            case 1 -> Math.cos(a);
            case 2 -> Math.tan(a);
            case 3 -> Math.asin(a);
            case 4 -> Math.acos(a);
            case 5 -> Math.atan(a);
            case 6 -> Math.sinh(a);
            case 7 -> Math.cosh(a);
            case 8 -> Math.tanh(a);
            case 9 -> Math.exp(a);
            case 10 -> Math.expm1(a);
            case 11 -> Math.log(a);
            case 12 -> Math.log10(a);
            case 13 -> Math.log1p(a);
            case 14 -> Math.cbrt(a);
            case 15 -> DoubleMath.erf(a);
            case 16 -> DoubleMath.erfc(a);
            case 17 -> Math.atan2(a, b);
            case 18 -> Math.pow(a, b);
            case 19 -> Math.hypot(a, b);
            default -> a % b;
        };
    }

    @Kernel(fastMath = true)
    static void every(WorkItem it, float a, float b, FloatArray narrow, DoubleArray wide) {
        narrow.set(it.index(), ofFloats(it.x(), a, b));
        wide.set(it.index(), ofDoubles(it.x(), a, b));
    }

    @DeviceTest
    void everyFunctionIsCloseAndKeepsItsInfinitiesAndNaNs(Device device) {
        assumeTrue(device.info().id().startsWith("cuda"), "other targets have every function");
        FloatArray narrow = FloatArray.allocate(device, CASES);
        DoubleArray wide = DoubleArray.allocate(device, CASES);
        for (float a : OPERANDS) {
            FastMathTestKernels.every(device, Range.of(CASES), a, SECOND, narrow, wide);
            float[] floats = narrow.toArray();
            double[] doubles = wide.toArray();
            for (int which = 0; which < CASES; which++) {
                assertClose(ofFloats(which, a, SECOND), floats[which], 1e-5, which + " of " + a);
                assertClose(ofDoubles(which, a, SECOND), doubles[which], 1e-14, which + " of " + a);
            }
        }
    }

    @Kernel(fastMath = true)
    static void powers(WorkItem it, FloatArray operands, FloatArray out) {
        out.set(it.index(), FloatMath.pow(operands.get(it.x()), operands.get(it.y())));
    }

    @DeviceTest
    void aPowerKeepsJavasSpecialCases(Device device) {
        CudaTools.assumeCuda(device);
        float endless = Float.POSITIVE_INFINITY;
        float[] operands = {0, -0f, 1, -1, 2, -2, 3, -3, 0.5f, -0.5f, 1e10f, endless, -endless, Float.NaN};
        int n = operands.length;
        FloatArray out = FloatArray.allocate(device, (long) n * n);
        FastMathTestKernels.powers(device, Range.of(n, n), FloatArray.of(device, operands), out);
        float[] given = out.toArray();
        for (int i = 0; i < given.length; i++) {
            float a = operands[i % n];
            float b = operands[i / n];
            assertClose(FloatMath.pow(a, b), given[i], 1e-5, a + " to the " + b);
        }
    }

    private static void assertClose(double expected, double actual, double tolerance, String what) {
        assertEquals(
                expected, actual, Double.isFinite(expected) ? tolerance * Math.max(1, Math.abs(expected)) : 0, what);
    }
}
