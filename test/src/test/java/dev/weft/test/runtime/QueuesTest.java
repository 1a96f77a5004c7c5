package dev.weft.test.runtime;

import static dev.weft.test.runtime.Work.SLOW;
import static dev.weft.test.runtime.Work.churn;
import static dev.weft.test.runtime.Work.counting;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceEvent;
import dev.weft.IntArray;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

class QueuesTest {
    private static final Range FOUR = Range.of(4);

    @DeviceTest
    void conflictingWorkKeepsItsOrderAcrossQueues(Device device) {
        IntArray source = IntArray.of(device, counting(0, 4));
        IntArray middle = IntArray.allocate(device, 4);
        IntArray result = IntArray.allocate(device, 4);
        WorkKernels.addSlowly(device.newQueue(), FOUR, source, SLOW, middle);
        WorkKernels.add(device.newQueue(), FOUR, middle, 1, result);
        source.fill(-1);
        assertArrayEquals(counting(churn(SLOW) + 1, 4), result.toArray());
    }

    @DeviceTest
    void anArrayMayChangeQueuesAtEveryLaunch(Device device) {
        List<CommandQueue> queues = List.of(device.defaultQueue(), device.newQueue(), device.newQueue());
        IntArray array = IntArray.of(device, counting(0, 4));
        for (int launch = 0; launch < 3500; launch++) {
            WorkKernels.add(queues.get(launch % 3), FOUR, array, 1, array);
        }
        assertArrayEquals(counting(3500, 4), array.toArray());
    }

    @DeviceTest
    void eventsMeasureTheWorkBetweenThem(Device device) {
        CommandQueue queue = device.newQueue();
        CommandQueue follower = device.newQueue();
        IntArray array = IntArray.allocate(device, 4);
        long before = System.nanoTime();
        DeviceEvent start = queue.record();
        WorkKernels.addSlowly(queue, FOUR, array, SLOW, array);
        DeviceEvent end = queue.record();
        follower.waitFor(end);
        Duration untilFollower = follower.record().elapsedSince(start);
        Duration onHost = Duration.ofNanos(System.nanoTime() - before);

        Duration kernel = end.elapsedSince(start);
        // Each step is a chain of several operations, which no device finishes in a tenth of a nanosecond.
        assertTrue(kernel.toNanos() > SLOW / 10, kernel::toString);
        assertTrue(kernel.compareTo(untilFollower) <= 0, () -> kernel + " is more than " + untilFollower);
        assertTrue(untilFollower.compareTo(onHost) <= 0, () -> untilFollower + " is more than " + onHost);
    }

    @DeviceTest
    void aFutureCompletesWithoutAnyoneWaiting(Device device) {
        IntArray array = IntArray.allocate(device, 4);
        WorkKernels.addSlowly(device, FOUR, array, SLOW, array);
        assertEquals(
                churn(SLOW),
                device.defaultQueue()
                        .record()
                        .toFuture()
                        .thenApply(_ -> array.get(3))
                        .join());
    }

    @DeviceTest
    void aFaultStaysInItsQueueAndReachesItsFuture(Device device) {
        CommandQueue faulty = device.newQueue();
        IntArray tooShort = IntArray.allocate(device, 3);
        IntArray sound = IntArray.of(device, counting(0, 4));
        WorkKernels.add(faulty, FOUR, sound, 1, tooShort);
        WorkKernels.add(device, FOUR, sound, 1, sound);
        device.defaultQueue().synchronize();
        assertArrayEquals(counting(1, 4), sound.toArray());
        assertInstanceOf(
                KernelException.class,
                assertThrows(CompletionException.class, faulty.record().toFuture()::join)
                        .getCause());
        assertThrows(KernelException.class, tooShort::toArray);
    }

    @DeviceTest
    void aFailingCompareAndSetOnTheHostUndoesNoStore(Device device) {
        IntArray cell = IntArray.allocate(device, 1);
        CompletableFuture<Void> stores = CompletableFuture.runAsync(() -> {
            for (int value = 1; value <= 500; value++) {
                cell.setRelease(0, value);
                assertEquals(value, cell.getAcquire(0));
            }
        });
        while (!stores.isDone()) {
            cell.atomicCompareAndSet(0, -1, -2);
        }
        stores.join();
    }
}
