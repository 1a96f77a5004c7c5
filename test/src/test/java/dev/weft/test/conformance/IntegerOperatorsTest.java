package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Every operator on {@code int}, {@code long} and the narrow types. */
class IntegerOperatorsTest {
    // The product is meant to wrap.
    @SuppressWarnings("NarrowCalculation")
    private static void onInts(int a, int b, LongConsumer out) {
        out.accept(a + b);
        out.accept(a - b);
        out.accept(a * b);
        out.accept(-a);
        out.accept(+a);
        out.accept(~a);
        out.accept(a & b);
        out.accept(a | b);
        out.accept(a ^ b);
        out.accept(a << b);
        out.accept(a >> b);
        out.accept(a >>> b);
        if (b != 0) {
            out.accept(a / b);
            out.accept(a % b);
        }
        out.accept(bits(a < b) | bits(a <= b) << 1 | bits(a > b) << 2 | bits(a >= b) << 3);
        out.accept(bits(a == b) | bits(a != b) << 1);

        // Constant operands invite strength reduction.
        out.accept(a / -1);
        out.accept(a % -1);
        out.accept(a / 8);
        out.accept(a % 8);
        out.accept(a / 7);
        out.accept(a / Integer.MIN_VALUE);
        out.accept(1 << a);
        out.accept(-1 >>> a);

        // C's compilers rewrite these, as they may assume that nothing overflows.
        out.accept(bits(a + 1 > a) | bits(a + b < a) << 1 | bits(a - b > 0) << 2 | bits(-a < 0) << 3);
        out.accept(a * 2 / 2);
        out.accept((a * a) >> 24);
        out.accept(bits(a * a >= 0) | bits(Math.abs(a) >= 0) << 1);
    }

    @Kernel
    static void ints(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, IntegerOperatorsTest::onInts);
    }

    @DeviceTest
    void ints(Device device) {
        Jvm.agreesOnInts(device, IntegerOperatorsTestKernels::ints, IntegerOperatorsTest::onInts, Edges.ints());
    }

    private static void onLongs(long a, long b, LongConsumer out) {
        out.accept(a + b);
        out.accept(a - b);
        out.accept(a * b);
        out.accept(-a);
        out.accept(~a);
        out.accept(a & b);
        out.accept(a | b);
        out.accept(a ^ b);
        out.accept(a << b);
        out.accept(a >> b);
        out.accept(a >>> b);
        if (b != 0) {
            out.accept(a / b);
            out.accept(a % b);
        }
        out.accept(bits(a < b) | bits(a <= b) << 1 | bits(a > b) << 2 | bits(a >= b) << 3);
        out.accept(bits(a == b) | bits(a != b) << 1);
        out.accept(a / -1);
        out.accept(a % 16);
        out.accept(a / 1_000_003);
        out.accept(bits(a + 1 > a) | bits(a + b < a) << 1 | bits(-a < 0) << 2);
        out.accept(a * 4 / 4);

        // A shift has the type of its left operand alone; other operators promote.
        int narrow = (int) a;
        out.accept(narrow << b);
        out.accept(narrow >>> b);
        out.accept(a << (int) b);
        out.accept(narrow * b);
        out.accept(narrow & b);
        out.accept(bits(narrow < b));
    }

    @Kernel
    static void longs(WorkItem it, LongArray operands, LongArray results) {
        Probes.longs(it, operands, results, IntegerOperatorsTest::onLongs);
    }

    @DeviceTest
    void longs(Device device) {
        Jvm.agreesOnLongs(device, IntegerOperatorsTestKernels::longs, IntegerOperatorsTest::onLongs, Edges.longs());
    }

    // A device must agree on the expressions that a linter would reject, too.
    @SuppressWarnings({"ComparisonOutOfRange", "ShortCircuitBoolean"})
    private static void onNarrowTypes(int a, int b, LongConsumer out) {
        byte tiny = (byte) a;
        short small = (short) b;
        char letter = (char) a;
        out.accept(tiny + small + letter);
        out.accept(letter * letter);
        out.accept(-letter);
        out.accept(~letter);
        out.accept(tiny >>> b);
        out.accept(small >> tiny);
        out.accept(letter << small);
        out.accept((tiny & 0xFF) - 200);
        out.accept(letter - 'a');
        out.accept(bits(tiny < letter) | bits(small == letter) << 1 | bits(letter > -1) << 2);
        out.accept(a < b ? tiny : letter);
        out.accept(a < b ? letter : 0);
        if (tiny != 0) {
            out.accept(small / tiny);
            out.accept(letter % tiny);
        }

        boolean p = a < b;
        boolean q = (a & 1) == 0;
        out.accept(bits(!p) | bits(p && q) << 1 | bits(p || q) << 2 | bits(p ^ q) << 3);
        out.accept(bits(p & q) | bits(p | q) << 1 | bits(p == q) << 2 | bits(p != q) << 3);
    }

    @Kernel
    static void narrowTypes(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, IntegerOperatorsTest::onNarrowTypes);
    }

    @DeviceTest
    void narrowTypes(Device device) {
        Jvm.agreesOnInts(
                device, IntegerOperatorsTestKernels::narrowTypes, IntegerOperatorsTest::onNarrowTypes, Edges.ints());
    }

    @Kernel
    static void overflowAndShifts(WorkItem it, IntArray in, LongArray out) {
        int x = in.get(0);
        int most = in.get(1);
        int negative = in.get(2);
        int count = in.get(3);
        out.set(0, (x * x) >> 24);
        out.set(1, bits(most + 1 > most));
        out.set(2, negative >> 3);
        out.set(3, negative >>> 28);
        out.set(4, 1 << count);
        out.set(5, 1L << count);
    }

    @DeviceTest
    void overflowWrapsAndShiftCountsAreMasked(Device device) {
        IntArray in = IntArray.of(device, new int[] {50_000, Integer.MAX_VALUE, -64, 33});
        LongArray out = LongArray.allocate(device, 6);
        IntegerOperatorsTestKernels.overflowAndShifts(device, Range.of(1), in, out);
        assertArrayEquals(new long[] {-107, 0, -8, 15, 2, 1L << 33}, out.toArray());
    }

    @Kernel
    static void maskedByte(WorkItem it, ByteArray in, IntArray asInt, LongArray asLong, FloatArray asFloat) {
        byte b = in.get(0);
        asInt.set(0, (b & 0xFF) - 200);
        asLong.set(0, (b & 0xFF) - 200);
        asFloat.set(0, (b & 0xFF) - 200);
    }

    @DeviceTest
    void aMaskedByteStaysSigned(Device device) {
        IntArray asInt = IntArray.allocate(device, 1);
        LongArray asLong = LongArray.allocate(device, 1);
        FloatArray asFloat = FloatArray.allocate(device, 1);
        ByteArray five = ByteArray.of(device, new byte[] {5});
        IntegerOperatorsTestKernels.maskedByte(device, Range.of(1), five, asInt, asLong, asFloat);
        assertEquals(-195, asInt.get(0));
        assertEquals(-195L, asLong.get(0));
        assertEquals(-195f, asFloat.get(0));
    }
}
