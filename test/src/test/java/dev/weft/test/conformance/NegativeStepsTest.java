package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.IntView1;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Slices that run backwards. */
class NegativeStepsTest {
    private static final long[] STEPS = {Long.MIN_VALUE, -4, -2, -1, 0, 1, 3};

    private static IntView1 reversed(IntView1 view) {
        return view.slice(0, view.extent(0) - 1, -1, -1);
    }

    @Kernel
    static void cut(WorkItem it, long from, long to, long step, IntView1 in, IntArray out) {
        IntView1 part = in.slice(0, from, to, step);
        out.set(it.index(), it.index() < part.size() ? part.get(it.index()) : -1);
    }

    @DeviceTest
    void everySliceIsWhatALoopVisits(Device device) {
        IntView1 in = reversed(
                IntArray.of(device, new int[] {9, 3, 2, 1, 0, 9}).slice(1, 5).view(4));
        IntArray out = IntArray.allocate(device, 4);
        for (long step : STEPS) {
            for (int from = -2; from <= 5; from++) {
                for (int to = -2; to <= 5; to++) {
                    assertSlice(device, in, from, to, step, out);
                }
            }
        }
    }

    private static void assertSlice(Device device, IntView1 in, int from, int to, long step, IntArray out) {
        String slice = from + ", " + to + ", " + step;
        NegativeStepsTestKernels.cut(device, Range.over(out), from, to, step, in, out);
        if (step > 0 ? 0 <= from && from <= to && to <= 4 : step < 0 && 4 > from && from >= to && to >= -1) {
            int by = Math.clamp(step, -9, 9);
            int[] visited = IntStream.iterate(from, i -> by > 0 ? i < to : i > to, i -> i + by)
                    .toArray();
            assertArrayEquals(Ints.tabulate(4, i -> i < visited.length ? visited[i] : -1), out.toArray(), slice);
            assertArrayEquals(visited, in.slice(0, from, to, step).toArray(), slice);
        } else {
            assertTrue(Faults.next(device, slice).getMessage().contains("length > from >= to >= -1"), slice);
            Class<? extends RuntimeException> refusal =
                    step == 0 ? IllegalArgumentException.class : IndexOutOfBoundsException.class;
            assertThrows(refusal, () -> in.slice(0, from, to, step), slice);
        }
    }

    @Kernel
    static void twice(WorkItem it, IntView2 in, IntView2 out) {
        out.set(it.y(), it.x(), 2 * in.get(it.y(), it.x()));
    }

    /** Rows that run backwards keep a dense last axis, which the tuned twin takes. */
    @DeviceTest
    void eitherAxisOfEitherArgument(Device device) {
        IntView2 in = IntArray.of(device, Ints.iota(8 * 64)).view(8, 64);
        IntArray out = IntArray.allocate(device, 8 * 64);
        IntView2 grid = out.view(8, 64);
        NegativeStepsTestKernels.twice(device, Range.over(in), in.slice(0, 7, -1, -1), grid);
        assertArrayEquals(Ints.tabulate(8 * 64, i -> 2 * (i ^ 7 * 64)), out.toArray());
        NegativeStepsTestKernels.twice(device, Range.over(in), in.slice(1, 63, -1, -1), grid.slice(0, 7, -1, -1));
        assertArrayEquals(Ints.tabulate(8 * 64, i -> 2 * (8 * 64 - 1 - i)), out.toArray());
        NegativeStepsTestKernels.twice(device, Range.of(64, 9), in.slice(0, 7, -1, -1), grid);
        Faults.assertIndex(Faults.next(device, "a ninth row"), 8, 8);
    }

    @Kernel
    static void slopes(WorkItem it, IntView2 in, IntView2 out) {
        int x = it.x();
        for (int y = 0; y < out.extent(0); y++) {
            if (x > 0) {
                out.set(y, x - 1, in.get(y, x - 1) * y);
            }
        }
    }

    /** Later rows lie before the view's first element, so their indices are negative, and so is the step to a neighbour. */
    @DeviceTest
    void neighboursInRowsThatRunBackwards(Device device) {
        IntView2 in = IntArray.of(device, Ints.iota(8 * 64)).view(8, 64);
        IntArray out = IntArray.allocate(device, 8 * 64);
        NegativeStepsTestKernels.slopes(
                device, Range.of(65), in.slice(0, 7, -1, -1), out.view(8, 64).slice(0, 7, -1, -1));
        assertArrayEquals(Ints.tabulate(8 * 64, i -> i * (7 - i / 64)), out.toArray());
    }

    @Kernel
    static void thereAndBack(WorkItem it, IntView2 in, IntView2 out) {
        int before = in.get(1, it.x());
        out.set(0, it.x(), before + 1);
        out.set(1, it.x(), in.get(1, it.x()) * 10);
    }

    /** They span the same elements, but one's row 0 is the other's row 1. */
    @DeviceTest
    void aViewAndItsMirrorImageAreNotOneArray(Device device) {
        IntArray data = IntArray.of(device, Ints.repeat(4, 2 * 64));
        IntView2 rows = data.view(2, 64);
        NegativeStepsTestKernels.thereAndBack(device, Range.of(64), rows.slice(0, 1, -1, -1), rows);
        assertArrayEquals(Ints.tabulate(2 * 64, i -> i < 64 ? 5 : 50), data.toArray());
    }

    @Kernel(groupSize = 4)
    static void rounds(GroupItem it, IntView1 counts, IntArray out) {
        IntView1 tile = reversed(it.localInts(4).view(4));
        // No launch can rule this out, so the loop must be safe for an item that has faulted.
        assert out.get(it.index()) == 0;
        for (int round = 0; round < counts.get(it.groupIndex()); round++) {
            tile.set(it.localIndex(), round + it.localIndex());
            it.barrier();
            out.set(it.index(), out.get(it.index()) + reversed(tile).get(it.localIndex()));
            it.barrier();
        }
    }

    @DeviceTest
    void oneSteersBarriersUnlessItOverlapsAnOutput(Device device) {
        IntArray data = IntArray.of(device, Arrays.copyOf(new int[] {3, 2, 1}, 15));
        IntArray out = data.slice(3, 15);
        NegativeStepsTestKernels.rounds(
                device, Range.of(12), reversed(data.slice(0, 3).view(3)), out);
        assertArrayEquals(new int[] {3, 2, 1, 0, 7, 5, 3, 1, 12, 9, 6, 3}, out.toArray());
        IntView1 partlyOver = reversed(data.slice(11, 14).view(3));
        assertThrows(
                IllegalArgumentException.class,
                () -> NegativeStepsTestKernels.rounds(device, Range.of(12), partlyOver, data.slice(0, 12)));
    }

    @DeviceTest
    void aFaultSpoilsJustTheSpan(Device device) {
        IntArray data = IntArray.allocate(device, 6);
        IntView2 middle = data.view(1, 6).slice(1, 3, 1, -1);
        NegativeStepsTestKernels.twice(
                device, Range.of(3), IntArray.allocate(device, 3).view(1, 3), middle);
        Faults.next(device, "a third column");
        assertEquals(0, data.get(1) + data.get(4));
        assertThrows(KernelException.class, () -> data.get(2));
        assertThrows(KernelException.class, () -> data.get(3));
    }
}
