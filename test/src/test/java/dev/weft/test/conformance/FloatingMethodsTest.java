package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import dev.weft.Device;
import dev.weft.FloatMath;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** The JDK's static methods on floating-point numbers whose results are exact. */
class FloatingMethodsTest {
    private static void onFloats(float a, float b, LongConsumer out) {
        out.accept(bits(FloatMath.floor(a)));
        out.accept(bits(FloatMath.ceil(a)));
        out.accept(bits(FloatMath.rint(a)));
        out.accept(Math.round(a));
        out.accept(bits(Math.signum(a)));
        out.accept(bits(StrictMath.copySign(a, b)));
        out.accept(Math.getExponent(a));
        out.accept(bits(Math.ulp(a)));
        out.accept(bits(Math.scalb(a, (int) b)));
        out.accept(bits(Math.nextUp(a)));
        out.accept(bits(Math.nextDown(a)));
        out.accept(bits(Math.clamp(a, -0f, 2.5f)));
        out.accept(bits(Float.isNaN(a)) | bits(Float.isInfinite(a)) << 1 | bits(Float.isFinite(a)) << 2);
        out.accept(Float.compare(a, b));
        out.accept(bits(Float.min(a, b)));
        out.accept(bits(Float.float16ToFloat(Float.floatToFloat16(a))));
        if (!Float.isNaN(b)) {
            out.accept(Float.floatToRawIntBits(b));
            out.accept(bits(Math.copySign(a, b)));
        }
    }

    @Kernel
    static void floats(WorkItem it, LongArray operands, LongArray results) {
        Probes.floats(it, operands, results, FloatingMethodsTest::onFloats);
    }

    @DeviceTest
    void floats(Device device) {
        Jvm.agreesOnFloats(device, FloatingMethodsTestKernels::floats, FloatingMethodsTest::onFloats, Edges.floats());
    }

    private static void onDoubles(double a, double b, LongConsumer out) {
        out.accept(bits(Math.floor(a)));
        out.accept(bits(Math.ceil(a)));
        out.accept(bits(Math.rint(a)));
        out.accept(bits(StrictMath.sqrt(a)));
        out.accept(Math.round(a));
        out.accept(bits(Math.signum(a)));
        out.accept(Math.getExponent(a));
        out.accept(bits(Math.ulp(a)));
        out.accept(bits(Math.scalb(a, (int) b)));
        out.accept(bits(Math.nextUp(a)));
        out.accept(bits(Math.nextDown(a)));
        out.accept(bits(StrictMath.copySign(a, b)));
        out.accept(bits(Math.nextAfter(a, b)));
        out.accept(bits(Math.nextAfter((float) a, b)));
        out.accept(bits(Math.IEEEremainder(a, b)));
        out.accept(bits(Math.toRadians(a)));
        out.accept(bits(Math.toDegrees(a)));
        out.accept(bits(Math.clamp(a, -1, 0.0)));
        out.accept(bits(Double.isNaN(a)) | bits(Double.isInfinite(a)) << 1 | bits(Double.isFinite(a)) << 2);
        out.accept(Double.compare(a, b));
        out.accept(bits(Double.max(a, b)));
        if (!Double.isNaN(b)) {
            out.accept(Double.doubleToRawLongBits(b));
            out.accept(bits(Math.copySign(a, b)));
        }
    }

    @Kernel
    static void doubles(WorkItem it, LongArray operands, LongArray results) {
        Probes.doubles(it, operands, results, FloatingMethodsTest::onDoubles);
    }

    @DeviceTest
    void doubles(Device device) {
        Jvm.agreesOnDoubles(
                device, FloatingMethodsTestKernels::doubles, FloatingMethodsTest::onDoubles, Edges.doubles());
    }
}
