package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Constants keep their bits, in any locale. Each is combined with an operand, so that its type matters too. */
class LiteralsTest {
    private static final long FOLDED = (1L << 40) / 3 + 'a';

    private static void onIntegersAndFloats(int a, int b, LongConsumer out) {
        out.accept(Integer.MIN_VALUE + a);
        out.accept(Integer.MIN_VALUE >> a);
        out.accept(bits(a < Integer.MAX_VALUE) + bits(b > Integer.MIN_VALUE));
        out.accept(0xFFFF_FFFF >> a);
        out.accept(0x8000_0000 / (a | 1));
        out.accept(Long.MIN_VALUE >> a);
        out.accept(Long.MAX_VALUE + a);
        out.accept(0xFFFF_FFFFL * a);
        out.accept(1L << a);
        out.accept(0b1010 + 017 + '\n' + '\'' + Character.MAX_VALUE + a);
        out.accept(FOLDED - a);
        out.accept(a - -1);

        float one = a == b ? 1f : -1f;
        out.accept(bits(one * Float.MAX_VALUE));
        out.accept(bits(a == b ? Float.MIN_VALUE : -Float.MIN_VALUE)); // a product could be flushed
        out.accept(bits(one * Float.MIN_NORMAL));
        out.accept(bits(one * Float.POSITIVE_INFINITY));
        out.accept(bits(one * Float.NEGATIVE_INFINITY));
        out.accept(bits(one * Float.NaN));
        out.accept(bits(one * -0f));
        out.accept(bits(one * 0.1f));
        out.accept(bits(one * 1234567.9f));
        out.accept(bits(one * 1e10f));
        out.accept(bits(one * 1e-5f));
        out.accept(bits(one * 0x1.fffffep-1f));
        out.accept(bits(one * (float) Math.PI));
        out.accept(bits(one - -1.5f));
    }

    @Kernel
    static void integersAndFloats(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, LiteralsTest::onIntegersAndFloats);
    }

    @DeviceTest
    void integersAndFloats(Device device) {
        Locales.inEach(() -> Jvm.agreesOnInts(
                device, LiteralsTestKernels::integersAndFloats, LiteralsTest::onIntegersAndFloats, Edges.smallInts()));
    }

    private static void onDoubles(double a, double b, LongConsumer out) {
        out.accept(bits(a * Double.MAX_VALUE));
        out.accept(bits(a * Double.MIN_VALUE));
        out.accept(bits(a * Double.MIN_NORMAL));
        out.accept(bits(a * Double.NEGATIVE_INFINITY));
        out.accept(bits(a * Double.NaN));
        out.accept(bits(a * -0.0));
        out.accept(bits(a * 0.1 + b * 0.1f));
        out.accept(bits(a * 1e23));
        out.accept(bits(a * Math.E));
        out.accept(bits(a * 0x1.0000000000001p0));
    }

    @Kernel
    static void doubles(WorkItem it, LongArray operands, LongArray results) {
        Probes.doubles(it, operands, results, LiteralsTest::onDoubles);
    }

    @DeviceTest
    void doubles(Device device) {
        Locales.inEach(() -> Jvm.agreesOnDoubles(
                device, LiteralsTestKernels::doubles, LiteralsTest::onDoubles, new double[] {1, -1}));
    }
}
