package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceEvent;
import dev.weft.IntArray;
import dev.weft.backend.DriverQueue;
import dev.weft.internal.memory.Staging;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OrderingTest extends OnFakeDevice {
    private final CommandQueue other = device.newQueue();
    private final IntArray a = cell(10);
    private final IntArray b = cell(20);
    private final IntArray c = cell(30);

    private static void assertWaiting(CompletableFuture<?> future) {
        assertThrows(TimeoutException.class, () -> future.get(50, TimeUnit.MILLISECONDS));
    }

    private void assertWaitsForTheGate(CommandQueue waiting) {
        assertWaiting(waiting.record().toFuture());
        gate.complete(null);
    }

    @Test
    void aReadFollowsAWriteInAnotherQueue() {
        stall(queue);
        increment(queue, a, b);
        increment(other, b, c);
        assertWaitsForTheGate(other);
        assertEquals(12, c.get(0));
    }

    @Test
    void aWriteFollowsAReadInAnotherQueue() {
        stall(queue);
        increment(queue, a, b);
        increment(other, c, a);
        assertWaitsForTheGate(other);
        assertEquals(11, b.get(0));
        assertEquals(31, a.get(0));
    }

    @Test
    void aWriteFollowsAWriteInAnotherQueue() {
        stall(queue);
        increment(queue, a, b);
        increment(other, c, b);
        assertWaitsForTheGate(other);
        assertEquals(31, b.get(0));
    }

    @Test
    void readersAndNewArraysDoNotWaitForEachOther() {
        stall(queue);
        increment(queue, a, b);
        IntArray fresh = IntArray.allocate(device, 1);
        increment(other, a, fresh);
        assertEquals(11, fresh.get(0));
        assertEquals(10, a.get(0));
    }

    @Test
    void theHostWritesOnlyAfterEarlierReads() {
        stall(queue);
        increment(queue, a, b);
        CompletableFuture<Void> write = CompletableFuture.runAsync(() -> a.set(0, 99), Thread::startVirtualThread);
        assertWaiting(write);
        gate.complete(null);
        write.join();
        assertEquals(11, b.get(0));
    }

    @Test
    void aLongReadThatWaitsHoldsUpNoOtherTransfer() {
        IntArray large = IntArray.allocate(device, Staging.HALF_BYTES);
        stall(other);
        increment(other, a, large);
        CompletableFuture<int[]> read = CompletableFuture.supplyAsync(large::toArray, Thread::startVirtualThread);
        assertWaiting(read);
        assertEquals(30, c.get(0));
        gate.complete(null);
        assertEquals(11, read.join()[0]);
    }

    @Test
    void anEventOrdersQueuesThatShareNoArray() {
        stall(queue);
        DeviceEvent event = queue.record();
        other.waitFor(event);
        assertFalse(event.isDone());
        assertWaitsForTheGate(other);
        other.synchronize();
        assertTrue(event.isDone());
    }

    @Test
    void anEventDoesNotWaitForLaterWork() {
        increment(queue, a, b);
        DeviceEvent early = queue.record();
        stall(queue);
        CompletableFuture<Void> late = queue.record().toFuture();
        early.await();
        assertEquals(11, b.get(0));
        assertFalse(late.isDone());
    }

    @Test
    void refusesAnEventOfAnotherDevice() {
        try (Device stranger = new FakeDriver().open()) {
            DeviceEvent event = stranger.defaultQueue().record();
            assertThrows(IllegalArgumentException.class, () -> queue.waitFor(event));
            assertThrows(IllegalArgumentException.class, () -> queue.record().elapsedSince(event));
        }
    }

    @Test
    void launchingAndReadingBackIsOneRoundTrip() {
        int before = driver.markers.get();
        increment(queue, a, b);
        increment(queue, b, c);
        assertEquals(12, c.get(0));
        queue.synchronize();
        assertEquals(before + 1, driver.markers.get());
    }

    @Test
    void aFullQueueMakesTheLauncherWait() throws InterruptedException {
        stall(queue);
        AtomicInteger launched = new AtomicInteger(1);
        CompletableFuture<Void> launcher = CompletableFuture.runAsync(
                () -> {
                    while (launched.get() <= 3 * DriverQueue.CAPACITY) {
                        increment(queue, a, a);
                        launched.incrementAndGet();
                    }
                },
                Thread::startVirtualThread);
        eventually(() -> launched.get() >= DriverQueue.CAPACITY);
        assertWaiting(launcher);
        assertEquals(DriverQueue.CAPACITY, launched.get());
        gate.complete(null);
        launcher.join();
        assertEquals(10 + 3 * DriverQueue.CAPACITY, a.get(0));
    }

    @Test
    void aVirtualThreadNeverBlocksInTheDriver() {
        driver.waitingThreads.clear();
        increment(queue, a, b);
        CompletableFuture.runAsync(queue::synchronize, Thread::startVirtualThread)
                .join();
        assertFalse(driver.waitingThreads.isEmpty());
        assertTrue(driver.waitingThreads.stream().noneMatch(Thread::isVirtual));
    }

    @Test
    void aCallbackMayWaitForTheSameQueue() {
        stall(queue);
        CompletableFuture<Integer> result = queue.record().toFuture().thenApply(_ -> {
            increment(queue, a, b);
            return b.get(0);
        });
        gate.complete(null);
        assertEquals(11, result.join());
    }

    @Test
    void anInterruptNeitherEndsAWaitNorIsLost() {
        increment(queue, a, b);
        Thread.currentThread().interrupt();
        int value = b.get(0);
        assertTrue(Thread.interrupted());
        assertEquals(11, value);
    }
}
