package dev.weft.test.runtime;

import static dev.weft.test.runtime.Work.SLOW;
import static dev.weft.test.runtime.Work.churn;
import static dev.weft.test.runtime.Work.counting;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceEvent;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.util.List;
import org.junit.jupiter.api.function.Executable;

class LifetimeTest {
    private static final int LENGTH = 8;
    private static final Range RANGE = Range.of(LENGTH);
    private static final int[] SLOW_RESULT = counting(churn(SLOW), LENGTH);

    /** Would overwrite any memory that was freed too early. */
    private static void collectAndAllocate(Device device) {
        System.gc();
        for (int round = 0; round < 8; round++) {
            IntArray.of(device, counting(-1000, LENGTH));
        }
    }

    @DeviceTest
    void anInputMayBeClosedInFlight(Device device) {
        IntArray out = IntArray.allocate(device, LENGTH);
        try (IntArray in = IntArray.of(device, counting(0, LENGTH))) {
            WorkKernels.addSlowly(device, RANGE, in, SLOW, out);
        }
        collectAndAllocate(device);
        assertArrayEquals(SLOW_RESULT, out.toArray());
    }

    @DeviceTest
    void anInputAndTheQueueMayBeDroppedInFlight(Device device) {
        IntArray out = IntArray.allocate(device, LENGTH);
        WorkKernels.addSlowly(device.newQueue(), RANGE, IntArray.of(device, counting(0, LENGTH)), SLOW, out);
        collectAndAllocate(device);
        assertArrayEquals(SLOW_RESULT, out.toArray());
    }

    @DeviceTest
    void anOutputClosedInFlightSpoilsNoLaterArray(Device device) {
        try (IntArray out = IntArray.allocate(device, LENGTH)) {
            WorkKernels.addSlowly(device.newQueue(), RANGE, out, SLOW, out);
        }
        IntArray next = IntArray.of(device, counting(5, LENGTH));
        device.synchronize();
        assertArrayEquals(counting(5, LENGTH), next.toArray());
    }

    @DeviceTest
    void closingAQueueOrADeviceFinishesItsWork(Device device) {
        IntArray array = IntArray.of(device, counting(0, LENGTH));
        DeviceEvent first;
        try (CommandQueue queue = device.newQueue()) {
            WorkKernels.addSlowly(queue, RANGE, array, SLOW, array);
            first = queue.record();
        }
        assertTrue(first.isDone());
        assertArrayEquals(SLOW_RESULT, array.toArray());

        WorkKernels.addSlowly(device, RANGE, array, SLOW, array);
        DeviceEvent second = device.defaultQueue().record();
        device.close();
        assertTrue(second.isDone());
        assertTrue(second.elapsedSince(first).isPositive());
    }

    @DeviceTest
    void aDeviceMayBeClosedTwiceAndOpenedAgain(Device device) {
        IntArray old = IntArray.allocate(device, LENGTH);
        WorkKernels.add(device, RANGE, old, 1, old);
        device.close();
        device.close();
        old.close();
        try (Device again = Device.open(device.info().id())) {
            IntArray array = IntArray.of(again, counting(0, LENGTH));
            WorkKernels.add(again, RANGE, array, 1, array);
            assertArrayEquals(counting(1, LENGTH), array.toArray());
        }
    }

    @DeviceTest
    void aClosedArrayAndItsSlicesAndViewsRefuseEverything(Device device) {
        IntArray open = IntArray.allocate(device, LENGTH);
        IntArray array = IntArray.allocate(device, LENGTH);
        IntArray slice = array.slice(0, 2);
        IntView2 view = array.view(2, 4);
        array.close();
        array.close();
        assertAllRefused(
                array::toArray,
                () -> array.get(0),
                () -> array.atomicAdd(0, 1),
                () -> array.fill(1),
                () -> array.slice(0, 1),
                () -> array.copyFrom(new int[LENGTH]),
                () -> array.copyTo(open),
                () -> open.copyTo(array),
                () -> slice.set(0, 1),
                () -> view.get(0, 0),
                () -> WorkKernels.add(device, RANGE, open, 1, array));
    }

    @DeviceTest
    void closingASliceLeavesItsArrayOpen(Device device) {
        IntArray array = IntArray.of(device, counting(0, LENGTH));
        IntArray slice = array.slice(2, 4);
        slice.close();
        assertAllRefused(slice::toArray);
        assertEquals(2, array.get(2));
    }

    @DeviceTest
    void aClosedQueueOrDeviceRefusesEverything(Device device) {
        IntArray array = IntArray.allocate(device, LENGTH);
        CommandQueue queue = device.newQueue();
        queue.close();
        queue.close();
        assertAllRefused(queue::record, queue::synchronize, () -> WorkKernels.add(queue, RANGE, array, 1, array));
        device.close();
        assertAllRefused(
                device::newQueue,
                device::synchronize,
                array::toArray,
                () -> IntArray.allocate(device, 1),
                () -> WorkKernels.addPlan(device),
                () -> WorkKernels.add(device, RANGE, array, 1, array));
    }

    private static void assertAllRefused(Executable... calls) {
        for (Executable call : List.of(calls)) {
            String message = assertThrows(IllegalStateException.class, call).getMessage();
            assertTrue(message.endsWith("is closed."), message);
        }
    }
}
