package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Length;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongConsumer;

/** Private arrays that are returned, carried round loops, held in records and copied. */
@SuppressWarnings({"ArrayRecordComponent", "ReferenceEquality"})
class ArrayValuesTest {
    record Point(int x, int y) {}

    record Jet(int value, int[] partials) {
        Jet scaled(int factor) {
            int[] result = new int[partials.length];
            for (int i = 0; i < result.length; i++) {
                result[i] = partials[i] * factor + value;
            }
            return new Jet(value + 1, result);
        }
    }

    static int[] rotated(int[] values) {
        return new int[] {values[1], values[2], values[0] + 1};
    }

    private static void carried(int a, int b, LongConsumer out) {
        Jet jet = new Jet(a, new int[] {1, b});
        int[] older = {7, 8, 9};
        int[] old = older;
        int[] now = {a, b, 0};
        int[] sometimes = now;
        for (int i = 0; i < a; i++) {
            jet = jet.scaled(b);
            older = old;
            old = now;
            now = rotated(now);
            sometimes[0] += older[1];
            if (i == b) {
                sometimes = now;
                continue;
            }
            for (int j = 0; j < (b & 3); j++) {
                now = rotated(j == 1 ? old : now);
            }
        }
        out.accept(Arrays.hashCode(jet.partials()));
        out.accept(Arrays.hashCode(older) + 3L * Arrays.hashCode(old) + 5L * Arrays.hashCode(now));
        out.accept(Arrays.hashCode(sometimes));
        out.accept(bits(sometimes == old));

        Point[] last = null;
        for (int i = 0; i < b; i++) {
            Point[] next = new Point[2];
            next[i & 1] = new Point(i, last == null || last[0] == null ? a : last[0].y() + 1);
            last = next;
        }
        out.accept(Arrays.hashCode(last));
    }

    private static void copied(int a, int b, LongConsumer out) {
        short[] values = {1, 2, 3, 4, 5, 6};
        short[] kept = values.clone();
        System.arraycopy(values, a & 3, values, b & 3, 3);
        out.accept(Arrays.hashCode(values));
        out.accept(bits(Arrays.equals(values, kept)));
        Arrays.fill(kept, a & 3, 4, (short) b);
        out.accept(Arrays.hashCode(Arrays.copyOf(kept, 8)));
        out.accept(Arrays.hashCode(Arrays.copyOfRange(kept, 3, 5)));

        Point[][] grid = new Point[2][3];
        Arrays.fill(grid[a & 1], new Point(a, b));
        System.arraycopy(grid[0], 0, grid[1], 1, b & 1);
        out.accept(Arrays.hashCode(grid[1].clone()));
        out.accept(Objects.checkFromIndexSize(a & 3, 2, 5));
    }

    private static void all(int a, int b, LongConsumer out) {
        carried(a, b, out);
        copied(a, b, out);
    }

    @Kernel
    static void probe(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, ArrayValuesTest::all);
    }

    @DeviceTest
    void theyKeepTheirValuesAndTheirAliases(Device device) {
        Jvm.agreesOnInts(device, ArrayValuesTestKernels::probe, ArrayValuesTest::all, Edges.smallInts());
    }

    record Element(
            byte kind,
            @Length({2, 3}) long[][] matrix,
            @Length(2) Point[] ends) {}

    /** The array of points is carried past barriers. */
    @Kernel(groupSize = 2)
    static void update(GroupItem it, StructArray<Element> elements, int rounds, boolean isShort) {
        Element element = elements.get(it.index());
        element.matrix()[1][it.localIndex()] += element.kind();
        Point[] ends = element.ends();
        for (int i = 0; i < rounds; i++) {
            it.barrier();
            ends = new Point[] {ends[1], new Point(ends[0].x() + 1, ends[0].y())};
        }
        elements.set(it.index(), new Element((byte) 9, element.matrix(), isShort ? new Point[] {ends[0]} : ends));
    }

    @DeviceTest
    void anElementMayHoldArraysOfAFixedLength(Device device) {
        Element given = new Element(
                (byte) 10, new long[][] {{1, 2, 3}, {4, 5, 6}}, new Point[] {new Point(1, 2), new Point(3, 4)});
        StructArray<Element> elements = StructArray.of(device, new Element[] {given, given});
        ArrayValuesTestKernels.update(device, Range.of(2), elements, 3, false);
        Element found = elements.get(1);
        assertEquals(9, found.kind());
        assertArrayEquals(new long[][] {{1, 2, 3}, {4, 15, 6}}, found.matrix());
        assertArrayEquals(new Point[] {new Point(4, 4), new Point(3, 2)}, found.ends());

        assertThrows(
                IllegalArgumentException.class,
                () -> elements.set(0, new Element((byte) 0, new long[2][2], given.ends())));
        ArrayValuesTestKernels.update(device, Range.of(2), elements, 0, true);
        Faults.next(device, "an array of another length");
    }
}
