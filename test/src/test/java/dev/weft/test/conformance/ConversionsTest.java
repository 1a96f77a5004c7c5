package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Casts between all primitive types, and those that assignments and operators imply. */
class ConversionsTest {
    private static void onIntegers(long a, long b, LongConsumer out) {
        out.accept((byte) a);
        out.accept((short) a);
        out.accept((char) a);
        out.accept(~(int) a);
        out.accept((char) (byte) a);
        out.accept((short) (char) a);
        out.accept((byte) (char) a);
        out.accept(bits((float) a));
        out.accept(bits((float) (int) a));
        out.accept(bits((float) (char) a));
        out.accept(bits((float) (byte) a));
        out.accept(bits(a < b ? (int) a : 0.5f));
        out.accept(bits(a * 0.5f));
        out.accept(bits(a == (float) b));
    }

    @Kernel
    static void fromIntegers(WorkItem it, LongArray operands, LongArray results) {
        Probes.longs(it, operands, results, ConversionsTest::onIntegers);
    }

    @DeviceTest
    void fromIntegers(Device device) {
        Jvm.agreesOnLongs(device, ConversionsTestKernels::fromIntegers, ConversionsTest::onIntegers, Edges.longs());
    }

    private static void onFloats(float a, float b, LongConsumer out) {
        out.accept((byte) a);
        out.accept((short) a);
        out.accept((char) a);
        out.accept((int) a);
        out.accept((long) a);
        out.accept((int) (a * b));
        out.accept((long) (a * b));
        out.accept(bits((float) (int) a));
    }

    @Kernel
    static void fromFloats(WorkItem it, LongArray operands, LongArray results) {
        Probes.floats(it, operands, results, ConversionsTest::onFloats);
    }

    @DeviceTest
    void floatsSaturate(Device device) {
        Jvm.agreesOnFloats(device, ConversionsTestKernels::fromFloats, ConversionsTest::onFloats, Edges.floats());
    }

    private static void onDoubles(double a, double b, LongConsumer out) {
        out.accept((byte) a);
        out.accept((short) a);
        out.accept((char) a);
        out.accept((int) a);
        out.accept((long) a);
        out.accept(bits((float) a));
        out.accept(bits((double) (float) a));
        out.accept((int) (a * b));
        out.accept(bits((float) (a * b)));
        out.accept(bits((double) (int) a));
        out.accept(bits((double) ((long) a + (long) b)));
    }

    @Kernel
    static void fromDoubles(WorkItem it, LongArray operands, LongArray results) {
        Probes.doubles(it, operands, results, ConversionsTest::onDoubles);
    }

    @DeviceTest
    void doublesSaturate(Device device) {
        Jvm.agreesOnDoubles(device, ConversionsTestKernels::fromDoubles, ConversionsTest::onDoubles, Edges.doubles());
    }

    @SuppressWarnings({"lossy-conversions", "NarrowingCompoundAssignment"}) // The hidden casts are the subject.
    private static void onCompoundAssignments(int a, int b, LongConsumer out) {
        byte tiny = (byte) a;
        out.accept(tiny += b);
        out.accept(tiny >>>= 1);
        out.accept(tiny *= 1.5f);
        out.accept(++tiny);
        short small = (short) a;
        out.accept(small <<= b);
        out.accept(small--);
        out.accept(small /= -1);
        char letter = (char) a;
        out.accept(--letter);
        out.accept(letter -= b);
        out.accept(letter %= 1000);
        int whole = a;
        out.accept(whole *= 2.5f);
        out.accept(whole ^= b);
        out.accept(whole /= (1L << 32) + 1 + (b & 1));
        out.accept(whole |= a);
        out.accept(whole >>= 33L);
        long wide = a;
        out.accept(wide <<= b);
        out.accept(wide += 0.5f);
        out.accept(wide &= b);
        float real = (float) a;
        out.accept(bits(real++));
        out.accept(bits(real %= b));
        boolean flag = a < b;
        out.accept(bits(flag ^= a < 0));
        out.accept(bits(flag |= b == 1));
        out.accept(bits(flag &= a != 2));
        out.accept(tiny + small + letter + whole + wide + bits(real) + bits(flag));
    }

    @Kernel
    static void compoundAssignments(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, ConversionsTest::onCompoundAssignments);
    }

    @DeviceTest
    void compoundAssignmentsCastBack(Device device) {
        Jvm.agreesOnInts(
                device,
                ConversionsTestKernels::compoundAssignments,
                ConversionsTest::onCompoundAssignments,
                Edges.ints());
    }
}
