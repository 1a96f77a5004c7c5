package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Variables that refer to one array or another, depending on what happens at run time. */
class ArrayVariablesTest {
    @Kernel
    static void choose(WorkItem it, IntArray even, IntArray odd, IntArray out) {
        IntArray source = it.index() % 2 == 0 ? even : odd;
        IntArray target = out;
        if (it.index() >= 4) {
            target = out.slice(10, 20);
        }
        target.set(it.index(), source.get(it.index() / 2) + (int) source.length());
    }

    @DeviceTest
    void eachItemChoosesItsOwnArray(Device device) {
        IntArray even = IntArray.of(device, new int[] {100, 200, 300});
        IntArray odd = IntArray.of(device, new int[] {0, 400, 500, 600, 700}).slice(1, 5);
        IntArray out = IntArray.allocate(device, 20);
        ArrayVariablesTestKernels.choose(device, Range.of(6), even, odd, out);
        assertArrayEquals(
                new int[] {103, 404, 203, 504, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 303, 604, 0, 0, 0, 0}, out.toArray());
    }

    /** Hillis and Steele's scan, which ends in one buffer or the other. */
    private static int scan(GroupItem it, int value, IntArray from, IntArray to) {
        int i = it.localIndex();
        from.set(i, value);
        for (int distance = 1; distance < it.groupSize(); distance *= 2) {
            it.barrier();
            to.set(i, from.get(i) + (i >= distance ? from.get(i - distance) : 0));
            IntArray swap = from;
            from = to;
            to = swap;
        }
        return from.get(i);
    }

    @Kernel
    static void pingPong(GroupItem it, IntArray data, IntArray first, IntArray second) {
        int once = scan(it, data.get(it.index()), it.localInts(it.groupSize()), it.localInts(it.groupSize()));
        data.set(it.index(), scan(it, once, first, second));
    }

    @DeviceTest
    void localAndGlobalBuffersAreSwapped(Device device) {
        for (int n : new int[] {16, 29}) {
            int[] expected = Ints.random(n, -9, 10);
            IntArray data = IntArray.of(device, expected);
            ArrayVariablesTestKernels.pingPong(
                    device, Range.of(n).groupSize(n), data, IntArray.allocate(device, n), IntArray.allocate(device, n));
            Arrays.parallelPrefix(expected, Integer::sum);
            Arrays.parallelPrefix(expected, Integer::sum);
            assertArrayEquals(expected, data.toArray());
        }
    }

    @Kernel
    static void walk(WorkItem it, IntView2 matrix, IntArray out) {
        IntView2 view = matrix;
        for (int i = 0; i < it.x(); i++) {
            view = view.transposed().slice(0, 1, view.extent(1), 1);
        }
        out.set(it.index(), view.get(0, 0) * 100 + (int) view.size());
    }

    @DeviceTest
    void aViewChangesInALoop(Device device) {
        IntArray out = IntArray.allocate(device, 4);
        ArrayVariablesTestKernels.walk(
                device, Range.of(4), IntArray.of(device, Ints.iota(12)).view(3, 4), out);
        assertArrayEquals(new int[] {12, 109, 506, 604}, out.toArray());
    }

    private static void onPrivateArrays(int a, int b, LongConsumer out) {
        int[] previous = {1, 0, 0, 0, 0};
        int[] next = new int[5];
        for (int row = 0; row < a; row++) {
            for (int i = 0; i < next.length; i++) {
                next[i] = previous[i] + (i > 0 ? previous[i - 1] : 0);
            }
            int[] swap = previous;
            previous = next;
            next = swap;
        }
        int[] chosen = b % 2 == 0 ? previous : next;
        chosen[0] += b;
        for (int i = 0; i < 5; i++) {
            out.accept(previous[i] * 100_000L + next[i]);
        }
    }

    @Kernel
    static void privateArrays(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, ArrayVariablesTest::onPrivateArrays);
    }

    @DeviceTest
    void privateArraysAreSwappedAndChosen(Device device) {
        Jvm.agreesOnInts(
                device,
                ArrayVariablesTestKernels::privateArrays,
                ArrayVariablesTest::onPrivateArrays,
                Edges.smallInts());
    }
}
