package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;

/** A nest of unrolled loops that is close to the limit on size builds and runs. */
class UnrollTest {
    private static final int SIDE = 17;

    private static int walk(int start, IntArray next) {
        int at = start;
        for (@Unroll int i = 0; i < SIDE; i++) {
            for (@Unroll int j = 0; j < SIDE; j++) {
                for (@Unroll int k = 0; k < SIDE; k++) {
                    at = next.get((at + i + j + k) & 63);
                }
            }
        }
        return at;
    }

    @Kernel(checked = false)
    static void nest(WorkItem it, IntArray next, IntArray out) {
        out.set(it.x(), walk(it.x(), next));
    }

    @DeviceTest
    void nearTheLimit(Device device) {
        int[] next = Ints.tabulate(64, i -> i * 37 % 64);
        IntArray out = IntArray.allocate(device, 2);
        UnrollTestKernels.nest(device, Range.of(2).groupSize(1), IntArray.of(device, next), out);

        int[] expected = {0, 1};
        for (int step = 0; step < SIDE * SIDE * SIDE; step++) {
            int turn = step / SIDE / SIDE + step / SIDE % SIDE + step % SIDE;
            Arrays.setAll(expected, item -> next[(expected[item] + turn) & 63]);
        }
        assertArrayEquals(expected, out.toArray());
    }
}
