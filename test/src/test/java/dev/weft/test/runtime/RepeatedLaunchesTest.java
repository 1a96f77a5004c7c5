package dev.weft.test.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.Random;

/** What a driver keeps from one launch to the next is not set again, so each part must be noticed when it alone changes. */
class RepeatedLaunchesTest {
    private static final int LENGTH = 600;
    private static final int HALF = LENGTH / 2;

    @DeviceTest
    void aChangeOfQueueRangeScalarSliceOrArrayReachesTheKernel(Device device) {
        List<CommandQueue> queues = List.of(device.defaultQueue(), device.newQueue());
        int[][] expected = {Work.counting(0, LENGTH), Work.counting(1000, LENGTH)};
        List<IntArray> arrays = List.of(IntArray.of(device, expected[0]), IntArray.of(device, expected[1]));
        Random random = new Random(1);
        int[] choices = new int[6];
        for (int step = 0; step < 150; step++) {
            choices[random.nextInt(choices.length)] = random.nextInt(2);
            int items = choices[1] == 0 ? 7 : 290;
            int amount = choices[2] + 1;
            int from = 3 * choices[3];
            int[] in = expected[choices[4]];
            int[] out = expected[choices[5]];
            WorkKernels.add(
                    queues.get(choices[0]),
                    Range.of(items),
                    arrays.get(choices[4]).slice(from, from + items),
                    amount,
                    arrays.get(choices[5]).slice(HALF, LENGTH));
            for (int item = 0; item < items; item++) {
                out[HALF + item] = in[from + item] + amount;
            }
            assertArrayEquals(out, arrays.get(choices[5]).toArray(), "step " + step);
        }
    }

    @DeviceTest
    void likeLaunchesOnTwoQueuesEachReportToTheirOwn(Device device) {
        IntArray in = IntArray.allocate(device, 8);
        IntArray out = IntArray.allocate(device, 8);
        List<CommandQueue> queues = List.of(device.defaultQueue(), device.newQueue());
        for (int step = 0; step < 6; step++) {
            CommandQueue queue = queues.get(step / 2 % 2);
            WorkKernels.add(queue, Range.of(9), in, 1, out);
            assertEquals(
                    8, assertThrows(KernelException.class, queue::synchronize).workItem());
        }
        WorkKernels.add(device, Range.of(8), in, 2, out);
        assertEquals(2, out.get(7));
    }
}
