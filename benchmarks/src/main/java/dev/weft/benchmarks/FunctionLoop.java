package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.DoubleMath;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.FloatUnaryOperator;
import dev.weft.Fp64;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;

/** Each item sums one function at evenly spaced points, from a random start. */
final class FunctionLoop implements Problem {
    static final int POINTS = 256;
    static final float EXPONENT = 1.7f;

    /** The starts repeat, so that the host need not work them all out. */
    private static final int PERIOD = 1 << 10;

    private static final float SPACING = 1f / 128;

    enum Function {
        SIN,
        COS,
        EXP,
        LOG,
        POW,
        TANH,
        ERF
    }

    final Function function;
    final boolean wide;
    final float[] starts;

    private FunctionLoop(Function function, boolean wide, int n) {
        this.function = function;
        this.wide = wide;
        float[] period = RandomData.floats(12, PERIOD, 0.05f, 2);
        starts = new float[n];
        for (int i = 0; i < n; i++) {
            starts[i] = period[i % PERIOD];
        }
    }

    /** Takes a name such as {@code DOUBLE_SIN}. */
    static FunctionLoop named(String name, int n) {
        return new FunctionLoop(Function.valueOf(name.substring(name.indexOf('_') + 1)), name.startsWith("DOUBLE"), n);
    }

    @Kernel
    static void floats(WorkItem it, Function function, float exponent, FloatArray starts, FloatArray sums) {
        sums.set(it.index(), ofFloats(function, exponent, starts.get(it.index())));
    }

    @Kernel
    static void doubles(WorkItem it, Function function, float exponent, FloatArray starts, FloatArray sums) {
        sums.set(it.index(), (float) ofDoubles(function, exponent, starts.get(it.index())));
    }

    private static float ofFloats(Function function, float exponent, float start) {
        return switch (function) {
            case SIN -> floatSum(start, FloatMath::sin);
            case COS -> floatSum(start, FloatMath::cos);
            case EXP -> floatSum(start, FloatMath::exp);
            case LOG -> floatSum(start, FloatMath::log);
            case POW -> floatSum(start, x -> FloatMath.pow(x, exponent));
            case TANH -> floatSum(start, FloatMath::tanh);
            case ERF -> floatSum(start, FloatMath::erf);
        };
    }

    private static double ofDoubles(Function function, double exponent, double start) {
        return switch (function) {
            case SIN -> doubleSum(start, Math::sin);
            case COS -> doubleSum(start, Math::cos);
            case EXP -> doubleSum(start, Math::exp);
            case LOG -> doubleSum(start, Math::log);
            case POW -> doubleSum(start, x -> Math.pow(x, exponent));
            case TANH -> doubleSum(start, Math::tanh);
            case ERF -> doubleSum(start, DoubleMath::erf);
        };
    }

    private static float floatSum(float start, FloatUnaryOperator function) {
        float sum = 0;
        float x = start;
        for (int point = 0; point < POINTS; point++, x += SPACING) {
            sum += function.applyAsFloat(x);
        }
        return sum;
    }

    private static double doubleSum(double start, DoubleUnaryOperator function) {
        double sum = 0;
        double x = start;
        for (int point = 0; point < POINTS; point++, x += SPACING) {
            sum += function.applyAsDouble(x);
        }
        return sum;
    }

    @Override
    public Work work() {
        return new Work(1e-9 * starts.length * POINTS, "G calls/s");
    }

    @Override
    public Expected expected() {
        float[] sums = new float[starts.length];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = i >= PERIOD
                    ? sums[i - PERIOD]
                    : wide ? (float) ofDoubles(function, EXPONENT, starts[i]) : ofFloats(function, EXPONENT, starts[i]);
        }
        return Expected.within(1e-6, sums);
    }

    @Override
    public List<Contender> onWeft(Device device) {
        FloatArray in = FloatArray.of(device, starts);
        FloatArray sums = FloatArray.allocate(device, starts.length);
        Range range = Range.over(sums);
        Runnable launch = wide
                ? () -> FunctionLoopKernels.doubles(device, range, function, EXPONENT, in, sums)
                : () -> FunctionLoopKernels.floats(device, range, function, EXPONENT, in, sums);
        String name = (wide ? "double " : "float ") + function.name().toLowerCase(Locale.ROOT);
        return wide && device.info().fp64() == Fp64.NONE
                ? List.of()
                : List.of(Contender.weft(name, device, launch, Output.of(sums)));
    }
}
