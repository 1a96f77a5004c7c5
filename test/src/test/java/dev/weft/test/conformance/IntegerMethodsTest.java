package dev.weft.test.conformance;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** The JDK's static methods on integers. */
class IntegerMethodsTest {
    private static void onInts(int a, int b, LongConsumer out) {
        out.accept(Integer.bitCount(a));
        out.accept(Integer.numberOfLeadingZeros(a));
        out.accept(Integer.numberOfTrailingZeros(a));
        out.accept(Integer.highestOneBit(a));
        out.accept(Integer.lowestOneBit(a));
        out.accept(Integer.rotateLeft(a, b));
        out.accept(Integer.rotateRight(a, b));
        out.accept(Integer.reverse(a));
        out.accept(Integer.reverseBytes(a));
        out.accept(Integer.compress(a, b));
        out.accept(Integer.expand(a, b));
        out.accept(Integer.signum(a));
        out.accept(Integer.compare(a, b));
        out.accept(Integer.compareUnsigned(a, b));
        out.accept(Integer.toUnsignedLong(a));
        out.accept(Math.abs(a));
        out.accept(Math.min(a, b));
        out.accept(StrictMath.max(a, b));
        out.accept(Math.multiplyFull(a, b));
        out.accept(Math.clamp((long) a * b, -100, 1 << 20));
        out.accept(Byte.toUnsignedInt((byte) a));
        out.accept(Byte.compareUnsigned((byte) a, (byte) b));
        out.accept(Short.toUnsignedLong((short) a));
        out.accept(Short.reverseBytes((short) a));
        out.accept(Character.compare((char) a, (char) b));
        out.accept(Boolean.compare(a < 0, b < 0));
        if (b != 0) {
            out.accept(Integer.divideUnsigned(a, b));
            out.accept(Integer.remainderUnsigned(a, b));
            out.accept(Math.floorDiv(a, b));
            out.accept(Math.floorMod(a, b));
            out.accept(Math.ceilDiv(a, b));
            out.accept(Math.ceilMod(a, b));
        }
        if (a + (long) b == a + b) {
            out.accept(Math.addExact(a, b));
        }
        if (Math.multiplyFull(a, b) == (int) Math.multiplyFull(a, b)) {
            out.accept(Math.multiplyExact(a, b));
        }
    }

    @Kernel
    static void ints(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, IntegerMethodsTest::onInts);
    }

    @DeviceTest
    void ints(Device device) {
        Jvm.agreesOnInts(device, IntegerMethodsTestKernels::ints, IntegerMethodsTest::onInts, Edges.ints());
    }

    private static void onLongs(long a, long b, LongConsumer out) {
        out.accept(Long.bitCount(a));
        out.accept(Long.numberOfLeadingZeros(a));
        out.accept(Long.numberOfTrailingZeros(a));
        out.accept(Long.highestOneBit(a));
        out.accept(Long.lowestOneBit(a));
        out.accept(Long.rotateLeft(a, (int) b));
        out.accept(Long.rotateRight(a, (int) b));
        out.accept(Long.reverse(a));
        out.accept(Long.reverseBytes(a));
        out.accept(Long.compress(a, b));
        out.accept(Long.expand(a, b));
        out.accept(Long.signum(a));
        out.accept(Long.compare(a, b));
        out.accept(Long.compareUnsigned(a, b));
        out.accept(Long.hashCode(a));
        out.accept(Math.abs(a));
        out.accept(Math.min(a, b));
        out.accept(Long.max(a, b));
        out.accept(Math.multiplyHigh(a, b));
        out.accept(Math.unsignedMultiplyHigh(a, b));
        if (b != 0) {
            out.accept(Long.divideUnsigned(a, b));
            out.accept(Long.remainderUnsigned(a, b));
            out.accept(Math.floorDiv(a, b));
            out.accept(Math.floorMod(a, b));
            out.accept(Math.ceilDiv(a, b));
            out.accept(Math.ceilMod(a, b));
        }
        if (Math.multiplyHigh(a, b) == (a * b) >> 63) {
            out.accept(Math.multiplyExact(a, b));
        }
        if (a == (int) a) {
            out.accept(~Math.toIntExact(a));
        }
    }

    @Kernel
    static void longs(WorkItem it, LongArray operands, LongArray results) {
        Probes.longs(it, operands, results, IntegerMethodsTest::onLongs);
    }

    @DeviceTest
    void longs(Device device) {
        Jvm.agreesOnLongs(device, IntegerMethodsTestKernels::longs, IntegerMethodsTest::onLongs, Edges.longs());
    }
}
