package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Java arrays of constant shape, which each item has to itself. */
class PrivateArraysTest {
    private static final int SIDE = 3;

    private static void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            int moving = values[i];
            int j = i;
            for (; j > 0 && values[j - 1] > moving; j--) {
                values[j] = values[j - 1];
            }
            values[j] = moving;
        }
    }

    /** The length is a constant wherever this is called. */
    private static long hashOfPowers(int length, int base) {
        long[] powers = new long[length + 1];
        powers[0] = 1;
        for (int i = 1; i < powers.length; i++) {
            powers[i] = powers[i - 1] * base;
        }
        return powers[length] + powers[Math.floorMod(base, length)];
    }

    private static <T> T replace(T[] values, int index, T value) {
        T old = values[index];
        values[index] = value;
        return old;
    }

    private static void onArrays(int a, int b, LongConsumer out) {
        Byte[] bytes = {(byte) a, (byte) b};
        out.accept(replace(bytes, a & 1, (byte) -7) * 1000 + bytes[b & 1]);
        Long[] longs = new Long[2];
        longs[b & 1] = (long) a * b;
        out.accept(replace(longs, b & 1, 3L) + longs[b & 1]);

        int[] values = {a, b, a * b, a - b, 7, -a};
        sort(values);
        for (var value : values) {
            out.accept(value);
        }
        out.accept(hashOfPowers(3, a) + hashOfPowers(2 * SIDE, b));

        float[][] matrix = new float[SIDE][SIDE + 1];
        for (@Unroll int i = 0; i < matrix.length; i++) {
            float[] row = matrix[i];
            for (@Unroll int j = 0; j < row.length; j++) {
                row[j] += a * 0.1f * i + b * j;
            }
        }
        out.accept(bits(matrix[Math.floorMod(a, SIDE)][b & 3]));

        int[][][] cube = new int[2][SIDE][2];
        cube[a & 1][Math.floorMod(b, SIDE)][1] = 5;
        out.accept(cube[1][2][1] * 10L + cube[0][1][1] + cube[0][0][0]);

        int[][] literal = {{a, 1}, {2, b}};
        sort(literal[a & 1]);
        out.accept(literal[0][0] * 100L + literal[1][1]);

        // An array made in a loop starts as zeros each time.
        for (int round = 0; round < 3; round++) {
            int[] fresh = new int[4];
            fresh[(a + round) & 3] += round + 1;
            out.accept(fresh[0] + fresh[1] * 10L + fresh[2] * 100L + fresh[3] * 1000L);
        }

        int[] alias = values;
        alias[b & 3] = 99;
        out.accept(values[a & 3]);
    }

    @Kernel
    static void arrays(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, PrivateArraysTest::onArrays);
    }

    @DeviceTest
    void shapesAliasesAndHelpers(Device device) {
        Jvm.agreesOnInts(device, PrivateArraysTestKernels::arrays, PrivateArraysTest::onArrays, Edges.smallInts());
    }

    private static void onNarrowElements(int a, int b, LongConsumer out) {
        boolean[] flags = new boolean[2];
        byte[] bytes = {(byte) a, 127};
        short[] shorts = {(short) a, Short.MIN_VALUE};
        char[] chars = {(char) a, 0};
        flags[b & 1] |= a > 0;
        bytes[b & 1]++;
        shorts[b & 1]--;
        out.accept(--chars[b & 1]);
        for (int i = 0; i < 2; i++) {
            out.accept(bits(flags[i]));
            out.accept(bytes[i]);
            out.accept(shorts[i]);
            out.accept(chars[i]);
        }
    }

    @Kernel
    static void narrowElements(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, PrivateArraysTest::onNarrowElements);
    }

    @DeviceTest
    void narrowElementsWrap(Device device) {
        Jvm.agreesOnInts(
                device, PrivateArraysTestKernels::narrowElements, PrivateArraysTest::onNarrowElements, Edges.ints());
    }

    /** The inner loop takes more trips in each copy of the outer one. */
    private static long withShrinkingSteps(long last) {
        long[] values = {1, 2, 3, 4, 5, 6, 7, last};
        long[] sums = new long[3];
        for (int round = 0; round < sums.length; round++) {
            for (int i = 0; i < values.length; ) {
                int step = 4 >> round;
                sums[round] += values[i];
                i += step;
            }
        }
        return sums[0] + sums[1] + sums[2];
    }

    @Kernel
    static void shrinkingSteps(WorkItem it, LongArray values) {
        values.set(it.index(), withShrinkingSteps(values.get(it.index())));
    }

    @DeviceTest
    void aStepThatFollowsAnOuterCounterLosesNoIteration(Device device) {
        LongArray values = LongArray.of(device, new long[] {1, 100});
        PrivateArraysTestKernels.shrinkingSteps(device, Range.over(values), values);
        assertArrayEquals(new long[] {51, 150}, values.toArray());
    }

    @Kernel(groupSize = 32)
    static void acrossBarriers(GroupItem it, IntArray out) {
        IntArray passed = it.localInts(32);
        int[] received = new int[4];
        for (int round = 0; round < received.length; round++) {
            passed.set(it.localIndex(), it.x() * (round + 1));
            it.barrier();
            received[round] = passed.get(it.localIndex() ^ 1);
            it.barrier();
        }
        out.set(it.index(), received[it.x() % 4]);
    }

    @DeviceTest
    void eachItemKeepsItsOwnAcrossBarriers(Device device) {
        IntArray out = IntArray.allocate(device, 96);
        PrivateArraysTestKernels.acrossBarriers(device, Range.over(out), out);
        assertArrayEquals(Ints.tabulate(96, i -> (i ^ 1) * (i % 4 + 1)), out.toArray());
    }
}
