package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.IntArray;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Everything still works while far more queues are waited for than there are threads, and their kernels do not end. */
class WaitersTest extends OnFakeDevice {
    private final List<CompletableFuture<Void>> stalled = new ArrayList<>();

    @BeforeEach
    void stallManyQueues() {
        for (int count = 0; count < 200; count++) {
            CommandQueue own = device.newQueue();
            stall(own);
            stalled.add(own.record().toFuture());
        }
    }

    @AfterEach
    void theyEndWithFewThreads() {
        assertFalse(stalled.stream().anyMatch(CompletableFuture::isDone));
        assertTrue(driver.waitingThreads.size() < 40, driver.waitingThreads::toString);
        gate.complete(null);
        stalled.forEach(CompletableFuture::join);
    }

    @Test
    void aVirtualThreadHearsOfItsOwnWork() {
        IntArray array = cell(0);
        CompletableFuture.runAsync(
                        () -> {
                            for (int count = 1; count <= 20; count++) {
                                increment(device.newQueue(), array, array);
                                increment(queue, array, array);
                                assertEquals(2 * count, array.get(0));
                            }
                        },
                        Thread::startVirtualThread)
                .join();
    }

    @Test
    void aFutureHearsOfADriversFailure() {
        launch(
                READ_AND_WRITE,
                queue,
                _ -> {
                    throw new DeviceException("The device was lost");
                },
                cell(1),
                cell(2));
        Throwable failure =
                assertThrows(CompletionException.class, queue.record().toFuture()::join);
        assertInstanceOf(DeviceException.class, failure.getCause());
        assertThrows(DeviceException.class, queue::synchronize);
    }

    @Test
    void theirBeingDroppedKeepsNoOtherDeviceFromBeingFreed() throws InterruptedException {
        FakeDriver another = new FakeDriver();
        useAndDrop(another.open());
        eventually(() -> another.openHandles.get() == 0);
    }

    private static void useAndDrop(Device dropped) {
        IntArray.allocate(dropped, 1).fill(1);
        dropped.newQueue().record();
    }
}
