package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** {@code static final} arrays with literal initialisers. */
class TablesTest {
    private static final int BASE = 10;
    private static final boolean[] FLAGS = {true, false, false, true};
    private static final byte[] BYTES = {-128, -1, 0, 127};
    private static final short[] SHORTS = {Short.MIN_VALUE, -1, 1, Short.MAX_VALUE};
    private static final char[] CHARS = {'a', '\\', '\'', Character.MAX_VALUE};
    private static final int[] INTS = new int[] {Integer.MIN_VALUE, -BASE, BASE * BASE + 1, 'x'};
    private static final long[] LONGS = {Long.MIN_VALUE, -1, 1L << 40, Long.MAX_VALUE};
    private static final float[] FLOATS = {-0f, Float.MIN_VALUE, Float.NaN, Float.NEGATIVE_INFINITY, 1f / 3, 7};
    private static final double[] DOUBLES = {-0.0, Double.MIN_VALUE, Math.PI, Double.POSITIVE_INFINITY};
    private static final int[][] SOBEL = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}, {5, 6, 7}};

    private static int total(int[] values) {
        int sum = 0;
        for (int value : values) {
            sum = sum * 3 + value;
        }
        return sum;
    }

    private static void onTables(int a, int b, LongConsumer out) {
        out.accept(bits(FLAGS[a & 3]));
        out.accept(BYTES[a & 3]);
        out.accept(SHORTS[a & 3]);
        out.accept(CHARS[a & 3]);
        out.accept(INTS[a & 3]);
        out.accept(LONGS[a & 3]);
        out.accept(bits(FLOATS[Math.floorMod(a, FLOATS.length)]));
        out.accept(SOBEL[a & 3][Math.floorMod(b, SOBEL[0].length)] + SOBEL[3][1]);
        out.accept(total(INTS));
        out.accept(total(SOBEL[b & 3]));
        out.accept(total(new int[] {a, b}));
        for (int[] row : SOBEL) {
            out.accept(row[a & 1]);
        }
    }

    @Kernel
    static void tables(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, TablesTest::onTables);
    }

    @DeviceTest
    void tablesOfEveryType(Device device) {
        Jvm.agreesOnInts(device, TablesTestKernels::tables, TablesTest::onTables, Edges.smallInts());
    }

    @Kernel
    static void doubles(WorkItem it, DoubleArray out) {
        out.set(it.index(), DOUBLES[it.x()]);
    }

    @DeviceTest
    void aTableOfDoubles(Device device) {
        Needs.fp64(device);
        DoubleArray out = DoubleArray.allocate(device, DOUBLES.length);
        TablesTestKernels.doubles(device, Range.over(out), out);
        assertArrayEquals(DOUBLES, out.toArray());
    }
}
