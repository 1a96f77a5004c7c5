package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.DoubleMath;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongConsumer;

/** {@code checked = false} and {@code fastMath} give up what they say, and nothing else. */
class OptionsTest {
    private static void onIntegers(int a, int b, LongConsumer out) {
        if (b != 0) {
            out.accept(a / b);
            out.accept(a % b);
            out.accept(((long) a << 32) / b);
        }
        out.accept(a << b);
        out.accept(bits(a + 1 > a));
        int[] cells = {a, b};
        out.accept(cells[a & 1]);
    }

    private static void onEverything(int a, int b, LongConsumer out) {
        onIntegers(a, b, out);
        out.accept((int) (a * 1e3f));
        out.accept(bits(a * 0.1f + b));
    }

    @Kernel(checked = false)
    static void unchecked(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, OptionsTest::onEverything);
    }

    @DeviceTest
    void uncheckedArithmeticIsStillJavas(Device device) {
        Jvm.agreesOnInts(device, OptionsTestKernels::unchecked, OptionsTest::onEverything, Edges.ints());
    }

    @Kernel(checked = false)
    static void unasserted(WorkItem it, IntArray runs) {
        assert runs.length() == 0;
        runs.atomicAdd(0, 1);
    }

    @DeviceTest
    void anUncheckedKernelSkipsAssertionsButKeepsToItsRange(Device device) {
        Needs.compiledKernels(device, "whose assertions follow -ea");
        IntArray runs = IntArray.allocate(device, 1);
        OptionsTestKernels.unasserted(device, Range.of(1009).groupSize(64), runs);
        assertEquals(1009, runs.get(0));
    }

    @Kernel(fastMath = true)
    static void fastIntegers(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, OptionsTest::onIntegers);
    }

    @DeviceTest
    void fastMathLeavesIntegersAlone(Device device) {
        Jvm.agreesOnInts(device, OptionsTestKernels::fastIntegers, OptionsTest::onIntegers, Edges.ints());
    }

    private static float formula(float x) {
        return (x * x + 0.3f * x) / FloatMath.sqrt(x + 0.1f);
    }

    @Kernel(fastMath = true)
    static void fast(WorkItem it, FloatArray x, FloatArray y) {
        y.set(it.index(), formula(x.get(it.index())) + FloatMath.exp(-x.get(it.index())));
    }

    @Kernel
    static void strict(WorkItem it, FloatArray x, FloatArray y) {
        y.set(it.index(), formula(x.get(it.index())));
    }

    @DeviceTest
    void fastMathIsCloseAndCheckedAndItsSiblingsStayExact(Device device) {
        float[] in = Edges.toFloats(new Random(5).doubles(1000, 0.5, 4).toArray());
        FloatArray x = FloatArray.of(device, in);
        FloatArray y = FloatArray.allocate(device, in.length);
        OptionsTestKernels.fast(device, Range.over(x), x, y);
        float[] fast = y.toArray();
        OptionsTestKernels.strict(device, Range.over(x), x, y);
        float[] strict = y.toArray();
        for (int i = 0; i < in.length; i++) {
            assertEquals(formula(in[i]) + FloatMath.exp(-in[i]), fast[i], 1e-3f);
            assertEquals(formula(in[i]), strict[i]);
        }

        OptionsTestKernels.fast(device, Range.of(1001), x, y);
        Faults.assertIndex(Faults.next(device, "an item too many"), 1000, 1000);
    }

    @Kernel(fastMath = true)
    static void fastErf(WorkItem it, DoubleArray x) {
        x.set(it.index(), DoubleMath.erf(x.get(it.index())) + 3 * DoubleMath.erfc(x.get(it.index())));
    }

    /** Weft's own functions would not survive a driver's rearranging them. */
    @DeviceTest
    void fastMathIsCloseForDoubleMath(Device device) {
        Needs.fp64(device);
        double[] in = new Random(6).doubles(200, -3, 3).toArray();
        DoubleArray x = DoubleArray.of(device, in);
        OptionsTestKernels.fastErf(device, Range.over(x), x);
        double[] expected = Arrays.stream(in)
                .map(a -> DoubleMath.erf(a) + 3 * DoubleMath.erfc(a))
                .toArray();
        assertArrayEquals(expected, x.toArray(), 1e-6);
    }
}
