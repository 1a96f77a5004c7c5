package dev.weft.test.conformance;

import dev.weft.DeviceCode;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import java.util.function.LongConsumer;

/**
 * A probe is a method that takes two operands and emits results. These are the kernel's halves of running one; {@link
 * Jvm} launches the kernel, calls the same probe on the host, and compares.
 */
@DeviceCode
final class Probes {
    private Probes() {}

    interface OfInts {
        void run(int a, int b, LongConsumer out);
    }

    interface OfLongs {
        void run(long a, long b, LongConsumer out);
    }

    interface OfFloats {
        void run(float a, float b, LongConsumer out);
    }

    interface OfDoubles {
        void run(double a, double b, LongConsumer out);
    }

    /** Each item has two operands, and an equal share of the results: their number, then the values. */
    static void longs(WorkItem it, LongArray operands, LongArray results, OfLongs probe) {
        long start = it.index() * (results.length() / it.size());
        int[] count = {0};
        long a = operands.get(2 * it.index());
        long b = operands.get(2 * it.index() + 1);
        probe.run(a, b, value -> results.set(start + ++count[0], value));
        results.set(start, count[0]);
    }

    static void ints(WorkItem it, LongArray operands, LongArray results, OfInts probe) {
        longs(it, operands, results, (a, b, out) -> probe.run((int) a, (int) b, out));
    }

    static void floats(WorkItem it, LongArray operands, LongArray results, OfFloats probe) {
        ints(it, operands, results, (a, b, out) -> probe.run(Float.intBitsToFloat(a), Float.intBitsToFloat(b), out));
    }

    static void doubles(WorkItem it, LongArray operands, LongArray results, OfDoubles probe) {
        longs(
                it,
                operands,
                results,
                (a, b, out) -> probe.run(Double.longBitsToDouble(a), Double.longBitsToDouble(b), out));
    }

    static long bits(boolean value) {
        return value ? 1 : 0;
    }

    /** All NaNs give the same bits, since their payloads may differ from Java's. */
    static long bits(float value) {
        return Float.floatToIntBits(value);
    }

    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }
}
