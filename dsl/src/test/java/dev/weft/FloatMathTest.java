package dev.weft;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures against the C library's double-precision functions. {@code -Dweft.floatStride=1} tries every float. */
class FloatMathTest {
    private static final int STRIDE = Integer.getInteger("weft.floatStride", 40_009);

    private static final float[] EDGES = {
        0,
        Float.MIN_VALUE,
        0.5f,
        1,
        1.9999999f,
        2,
        3,
        10,
        11,
        35.04f,
        35.05f,
        171.5f,
        8_388_607.5f,
        Float.MAX_VALUE,
        Float.POSITIVE_INFINITY,
        Float.NaN
    };

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "exp2", "expm1", "log",
                "log2", "log10", "log1p", "sqrt", "cbrt", "floor", "ceil", "rint", "erf", "erfc", "gamma"
            })
    void isWithinItsBound(String name) throws Throwable {
        MethodHandle ours = MethodHandles.lookup()
                .findStatic(FloatMath.class, name, MethodType.methodType(float.class, float.class));
        MethodHandle exact = fromTheCLibrary(name.equals("gamma") ? "tgamma" : name);
        double bound = Set.of("erf", "erfc", "gamma").contains(name)
                ? 2
                : Set.of("sqrt", "floor", "ceil", "rint").contains(name) ? 0.5001 : 1;
        for (float edge : EDGES) {
            check(ours, exact, bound, edge);
            check(ours, exact, bound, -edge);
        }
        for (long bits = 0; bits < 1L << 32; bits += STRIDE) {
            check(ours, exact, bound, Float.intBitsToFloat((int) bits));
        }
    }

    @Test
    void gammaOfSmallIntegersIsTheFactorial() {
        long factorial = 1;
        for (int n = 1; n <= 14; n++) {
            assertEquals((float) factorial, FloatMath.gamma(n));
            factorial *= n;
        }
    }

    @Test
    void powHasJavasSpecialCases() {
        assertEquals(Float.NaN, FloatMath.pow(1, Float.NaN));
        assertEquals(Float.NaN, FloatMath.pow(-1, Float.POSITIVE_INFINITY));
        assertEquals(1, FloatMath.pow(Float.NaN, 0));
        assertEquals(-8, FloatMath.pow(-2, 3));
    }

    @Test
    void argumentsAreInTheirUsualPlaces() {
        assertEquals((float) (Math.PI / 2), FloatMath.atan2(1, 0));
        assertEquals(0x5p100f, FloatMath.hypot(0x3p100f, 0x4p100f));
        assertEquals(0.25f, FloatMath.rsqrt(16));
        assertEquals(Float.NEGATIVE_INFINITY, FloatMath.rsqrt(-0f));
    }

    private static void check(MethodHandle ours, MethodHandle exact, double bound, float x) throws Throwable {
        float actual = (float) ours.invokeExact(x);
        double expected = (double) exact.invokeExact((double) x);
        if (Float.compare(actual, (float) expected) != 0) {
            double ulps = Math.abs(actual - expected) / Math.ulp((float) expected);
            assertTrue(actual != expected && ulps < bound, x + " gave " + actual + ", not " + expected);
        }
    }

    @SuppressWarnings("restricted") // The oracle is native so that it shares nothing with the code under test.
    private static MethodHandle fromTheCLibrary(String name) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE));
    }
}
