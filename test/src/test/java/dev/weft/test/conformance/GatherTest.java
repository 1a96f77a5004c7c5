package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Loops whose ends and indices come from memory, which a device may run several iterations of at once. */
class GatherTest {
    private static final int ROWS = 20;

    /** Row {@code r} has {@code r} entries. */
    private static final int[] STARTS =
            IntStream.rangeClosed(0, ROWS).map(r -> r * (r - 1) / 2).toArray();

    private static final int[] X = IntStream.range(0, 13).map(i -> i * i + 1).toArray();

    private interface Launcher {
        void launch(Device device, Range range, IntArray starts, IntArray columns, IntArray x, IntArray out);
    }

    private static int row(int row, IntArray starts, IntArray columns, IntArray x) {
        int end = starts.get(row + 1);
        int hash = 0;
        for (int k = starts.get(row); k < end; k++) {
            hash = 31 * hash + x.get(columns.get(k));
        }
        return hash;
    }

    @Kernel
    static void alone(WorkItem it, IntArray starts, IntArray columns, IntArray x, IntArray out) {
        out.set(it.x(), row(it.x(), starts, columns, x));
    }

    @DeviceTest
    void alone(Device device) {
        check(device, GatherTestKernels::alone);
    }

    @Kernel(groupSize = ROWS)
    static void beforeABarrier(GroupItem it, IntArray starts, IntArray columns, IntArray x, IntArray out) {
        IntArray shared = it.localInts(ROWS);
        shared.set(it.localIndex(), row(it.x(), starts, columns, x));
        it.barrier();
        out.set(ROWS - 1 - it.x(), shared.get(ROWS - 1 - it.localIndex()));
    }

    @DeviceTest
    void beforeABarrier(Device device) {
        check(device, GatherTestKernels::beforeABarrier);
    }

    /** All items share the loop, since its total decides a barrier, but each has indices of its own to check. */
    @Kernel(groupSize = 4)
    static void steering(GroupItem it, int n, IntArray columns, IntArray x, IntArray out) {
        IntArray shared = it.localInts(4);
        int total = 0;
        int own = 0;
        for (int k = 0; k < n; k++) {
            total += x.get(k);
            own += x.get(columns.get(it.localIndex() * n + k));
        }
        shared.set(it.localIndex(), own);
        if (total > 600) {
            it.barrier();
            out.set(it.localIndex(), shared.get(3 - it.localIndex()));
        }
    }

    @DeviceTest
    void oneItemFaultsInALoopThatDecidesABarrier(Device device) {
        for (long item = 0; item < 4; item++) {
            int[] columns = new int[4 * X.length];
            columns[(int) item * X.length + 3] = -5;
            IntArray out = IntArray.allocate(device, 4);
            GatherTestKernels.steering(
                    device, Range.of(4), X.length, IntArray.of(device, columns), IntArray.of(device, X), out);
            assertEquals(item, assertThrows(KernelException.class, out::toArray).workItem());
        }
    }

    private static void check(Device device, Launcher kernel) {
        int[] columns =
                IntStream.range(0, STARTS[ROWS]).map(k -> k * 7 % X.length).toArray();
        int[] expected = IntStream.range(0, ROWS)
                .map(r -> Arrays.stream(columns, STARTS[r], STARTS[r + 1]).reduce(0, (hash, c) -> 31 * hash + X[c]))
                .toArray();
        assertArrayEquals(expected, run(device, kernel, STARTS, columns, X));
        assertArrayEquals(new int[ROWS], run(device, kernel, new int[ROWS + 1], new int[0], new int[0]));

        int[] twoBad = columns.clone();
        twoBad[STARTS[17] + 10] = -5;
        twoBad[STARTS[17] + 12] = 1 << 30;
        assertEquals(List.of(17L, -5L, 13L), fault(device, kernel, STARTS, twoBad));

        int[] endless = STARTS.clone();
        endless[ROWS] = Integer.MAX_VALUE;
        assertEquals(List.of(ROWS - 1L, 190L, 190L), fault(device, kernel, endless, columns));
    }

    private static List<Long> fault(Device device, Launcher kernel, int[] starts, int[] columns) {
        KernelException fault = assertThrows(KernelException.class, () -> run(device, kernel, starts, columns, X));
        return List.of(
                fault.workItem(), fault.index().orElseThrow(), fault.length().orElseThrow());
    }

    private static int[] run(Device device, Launcher kernel, int[] starts, int[] columns, int[] x) {
        IntArray out = IntArray.allocate(device, ROWS);
        kernel.launch(
                device,
                Range.of(ROWS),
                IntArray.of(device, starts),
                IntArray.of(device, columns),
                IntArray.of(device, x),
                out);
        return out.toArray();
    }
}
