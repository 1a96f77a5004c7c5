package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.lang.reflect.Array;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** A launch uses the values that Java sees in a table, or is refused. */
class ChangedTablesTest {
    enum Filter {
        BOX(new short[] {1, 1}),
        EDGE(new short[] {-1, 1});

        @SuppressWarnings("ImmutableEnumChecker")
        private final short[] taps;

        Filter(short[] taps) {
            this.taps = taps;
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Bounds(byte[] low, byte[] high) {}

    record Entry(char letter, boolean isVowel, Filter filter, float weight) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Entry entry && entry.letter == letter;
        }

        @Override
        public int hashCode() {
            return letter;
        }
    }

    record Lookup(IntUnaryOperator find, Supplier<int[]> all) {
        static Lookup of(int... values) {
            return new Lookup(i -> values[i], () -> values);
        }
    }

    static final long[] SHARED = {Long.MIN_VALUE, 2};
    static final float[] SINES = {(float) Math.sin(1), -0f, Float.NaN};
    private static final int[][] ROWS = {{1, 2}, {3, 4}};
    private static final Bounds BOUNDS = new Bounds(new byte[] {0, -1}, new byte[] {5, 6});
    private static final Entry[] ENTRIES = {
        new Entry('\uffee', true, Filter.EDGE, -1.5f), new Entry('b', false, Filter.BOX, 2)
    };
    private static final Lookup LOOKUP = Lookup.of(7, 8);

    static long sum(int i) {
        return SHARED[i]
                + Float.floatToIntBits(SINES[i])
                + Float.floatToIntBits(SINES[i + 1])
                + ROWS[i][i]
                + BOUNDS.low()[i]
                - BOUNDS.high()[i]
                + Filter.EDGE.taps[i]
                + (long) ENTRIES[i].weight()
                + LOOKUP.find().applyAsInt(i);
    }

    @Kernel
    static void read(WorkItem it, LongArray out) {
        out.set(0, sum(it.x()));
    }

    private static long launch(Device device) {
        LongArray out = LongArray.allocate(device, 1);
        ChangedTablesTestKernels.read(device, Range.of(1), out);
        return out.get(0);
    }

    @DeviceTest
    void aChangeIsSeenOrRefusedUntilItIsUndone(Device device) {
        assertEquals(sum(0), launch(device));
        change(device, "SHARED", SHARED, 0, 5L);
        change(device, "SINES", SINES, 0, 0.84f);
        change(device, "ROWS", ROWS[0], 0, 9);
        change(device, "ROWS", ROWS, 0, new int[] {9, 2});
        change(device, "BOUNDS.low", BOUNDS.low(), 0, (byte) 5);
        change(device, "Filter.EDGE.taps", Filter.EDGE.taps, 0, (short) 1);
        change(device, "ENTRIES", ENTRIES, 0, new Entry('\uffee', true, Filter.EDGE, 4));
        change(device, "LOOKUP.find", LOOKUP.all().get(), 0, 8);
    }

    private static void change(Device device, String name, Object table, int index, Object value) {
        long before = sum(0);
        Object old = Array.get(table, index);
        Array.set(table, index, value);
        try {
            assertNotEquals(before, sum(0));
            if (device.info().id().equals("reference")) {
                assertEquals(sum(0), launch(device));
            } else {
                String message = assertThrows(UnsupportedKernelException.class, () -> launch(device))
                        .getMessage();
                assertTrue(message.contains(name + " does not hold the values of its initialiser"), message);
            }
        } finally {
            Array.set(table, index, old);
        }
        assertEquals(before, launch(device));
    }
}
