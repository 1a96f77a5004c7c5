package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Every operator on {@code float} and {@code double}: correctly rounded, never fused or reordered. */
class FloatingOperatorsTest {
    private static void onFloats(float a, float b, LongConsumer out) {
        out.accept(bits(a + b));
        out.accept(bits(a - b));
        out.accept(bits(a * b));
        out.accept(bits(a % b));
        out.accept(bits(-a));
        out.accept(bits(a < b) | bits(a <= b) << 1 | bits(a > b) << 2 | bits(a >= b) << 3);
        out.accept(bits(!(a < b)) | bits(!(a >= b)) << 1 | bits(a == b) << 2 | bits(a != b) << 3);
        out.accept(bits(a < b ? a : b));
        out.accept(bits(Math.min(a, b)));
        out.accept(bits(Math.max(a, b)));
        out.accept(bits(Math.abs(a)));
        out.accept(bits(Math.fma(a, b, -(a * b))));
        out.accept(bits(Math.fma(a, b, 0f)));

        // Each of these changes if it is fused, reordered or simplified.
        out.accept(bits(a * b + a));
        out.accept(bits(a * a - b * b));
        out.accept(bits(a + b - a));
        out.accept(bits(a + 0f));
        out.accept(bits(0f - a));
        out.accept(bits(a * 0f));
        out.accept(bits(a * 0.1f * 10f));
    }

    @Kernel
    static void floats(WorkItem it, LongArray operands, LongArray results) {
        Probes.floats(it, operands, results, FloatingOperatorsTest::onFloats);
    }

    @DeviceTest
    void floats(Device device) {
        Jvm.agreesOnFloats(
                device, FloatingOperatorsTestKernels::floats, FloatingOperatorsTest::onFloats, Edges.floats());
    }

    private static void onDivisions(float a, float b, LongConsumer out) {
        out.accept(bits(a / b));
        out.accept(bits(a / 3f));
        out.accept(bits(1f / a));
        out.accept(bits((float) Math.sqrt(a)));
        out.accept(bits(FloatMath.sqrt(b)));
    }

    @Kernel
    static void divisions(WorkItem it, LongArray operands, LongArray results) {
        Probes.floats(it, operands, results, FloatingOperatorsTest::onDivisions);
    }

    @DeviceTest
    void floatDivisionAndSquareRoot(Device device) {
        Jvm.agreesOnFloats(
                device, FloatingOperatorsTestKernels::divisions, FloatingOperatorsTest::onDivisions, Edges.floats());
    }

    @DeviceTest
    void floatDivisionAndSquareRootInSoftware(Device plain) {
        DeviceOptions options = DeviceOptions.fromEnvironment().with(DevicePolicy.DISTRUST_ROUNDING, true);
        try (Device device = Device.open(plain.info().id(), options)) {
            floatDivisionAndSquareRoot(device);
        }
    }

    private static void onDoubles(double a, double b, LongConsumer out) {
        out.accept(bits(a + b));
        out.accept(bits(a - b));
        out.accept(bits(a * b));
        out.accept(bits(a / b));
        out.accept(bits(a % b));
        out.accept(bits(-a));
        out.accept(bits(a < b) | bits(a <= b) << 1 | bits(a > b) << 2 | bits(a >= b) << 3);
        out.accept(bits(!(a < b)) | bits(!(a >= b)) << 1 | bits(a == b) << 2 | bits(a != b) << 3);
        out.accept(bits(a < b ? a : b));
        out.accept(bits(Math.min(a, b)));
        out.accept(bits(Math.max(a, b)));
        out.accept(bits(Math.abs(a)));
        out.accept(bits(Math.sqrt(a)));
        out.accept(bits(Math.fma(a, b, -(a * b))));
        out.accept(bits(a * b + a));
        out.accept(bits(a * a - b * b));
        out.accept(bits(a + b - a));
        out.accept(bits(a + 0.0));
        out.accept(bits(a * 0.0));
        out.accept(bits(a / 3));

        float narrow = (float) a;
        out.accept(bits(narrow * 0.1));
        out.accept(bits(narrow * narrow + b));
        out.accept(bits(Math.sqrt(narrow)));
        out.accept(bits(narrow == a));
    }

    @Kernel
    static void doubles(WorkItem it, LongArray operands, LongArray results) {
        Probes.doubles(it, operands, results, FloatingOperatorsTest::onDoubles);
    }

    @DeviceTest
    void doubles(Device device) {
        Jvm.agreesOnDoubles(
                device, FloatingOperatorsTestKernels::doubles, FloatingOperatorsTest::onDoubles, Edges.doubles());
    }

    @Kernel
    static void quotients(WorkItem it, FloatArray p, FloatArray q, IntArray out) {
        out.set(it.index(), (int) (p.get(it.index()) / q.get(it.index())));
    }

    @DeviceTest
    void aNumberOverItselfIsOne(Device device) {
        float[] values =
                Edges.toFloats(IntStream.rangeClosed(1, 5000).asDoubleStream().toArray());
        IntArray out = IntArray.allocate(device, values.length);
        FloatingOperatorsTestKernels.quotients(
                device, Range.over(out), FloatArray.of(device, values), FloatArray.of(device, values), out);
        assertArrayEquals(Ints.repeat(1, values.length), out.toArray());
    }

    @Kernel
    static void nan(WorkItem it, FloatArray in, FloatArray out) {
        float x = in.get(0);
        out.set(0, x == 1f ? 1 : 0);
        out.set(1, !(x < 1f) ? 1 : 0);
        out.set(2, Math.min(3f, x));
        out.set(3, (float) (int) x);
    }

    @DeviceTest
    void nanIsUnordered(Device device) {
        FloatArray out = FloatArray.of(device, new float[] {9, 9, 9, 9});
        FloatingOperatorsTestKernels.nan(device, Range.of(1), FloatArray.of(device, new float[] {Float.NaN}), out);
        assertArrayEquals(new float[] {0, 1, Float.NaN, 0}, out.toArray());
    }
}
