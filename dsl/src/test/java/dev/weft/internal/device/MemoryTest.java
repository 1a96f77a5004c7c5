package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.LongArray;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryTest extends OnFakeDevice {
    private static final int MIB = 1 << 20;

    @Test
    void aPooledBufferComesBackAsZerosOfAnyType() {
        IntArray.of(device, new int[] {1, 2, 3, 4}).close();
        assertArrayEquals(new byte[15], ByteArray.allocate(device, 15).toArray());
        assertEquals(1, driver.allocations.get());
    }

    @Test
    void aClosedArrayIsNeitherReusedNorFreedWhileInUse() {
        IntArray out = cell(0);
        IntArray in = cell(41);
        stall(queue);
        increment(queue, in, out);
        in.close();
        assertEquals(7, cell(7).get(0));
        gate.complete(null);
        assertEquals(42, out.get(0));
    }

    @Test
    void theReaperFreesWhatWasClosedInFlightWithoutBeingAsked() throws InterruptedException {
        IntArray large = IntArray.allocate(device, 4 * MIB);
        stall(queue);
        increment(queue, large, large);
        large.close();
        assertEquals(16 * MIB, driver.bytesInUse.get());
        gate.complete(null);
        eventually(() -> driver.bytesInUse.get() == 0);
        assertEquals(
                List.of("weft-reaper"),
                driver.freeingThreads.stream().map(Thread::getName).toList());
    }

    @Test
    void aSliceKeepsItsDroppedArrayAlive() throws InterruptedException {
        IntArray slice = IntArray.allocate(device, 4 * MIB).slice(1, 2);
        IntArray.allocate(device, 3 * MIB);
        eventually(() -> driver.bytesInUse.get() <= 16 * MIB);
        assertEquals(0, slice.get(0));
    }

    @Test
    void droppedArraysMakeRoomForNewOnes() {
        for (int round = 0; round < 10; round++) {
            ByteArray.allocate(device, 30 * MIB);
        }
        assertTrue(driver.bytesInUse.get() <= FakeDriver.MEMORY);
    }

    @Test
    void thePoolIsGivenBackWhenTheDriverRefuses() {
        driver.capacity = 10 * MIB;
        ByteArray.allocate(device, 6 * MIB).close();
        assertEquals(6 * MIB, driver.bytesInUse.get());
        ByteArray large = ByteArray.allocate(device, 9 * MIB);
        assertEquals(large.length(), driver.bytesInUse.get());
    }

    @Test
    void thePoolIsAlsoGivenBackForTheDriversOwnBuffers() {
        driver.capacity = 10 * MIB;
        driver.spareNeeded = 5 * MIB;
        IntArray array = IntArray.allocate(device, 1);
        for (Runnable step :
                List.<Runnable>of(() -> array.set(0, 1), () -> increment(queue, array, array), queue::record)) {
            ByteArray.allocate(device, 6 * MIB).close();
            step.run();
            assertEquals(Integer.BYTES, driver.bytesInUse.get());
        }
        assertEquals(2, array.get(0));
    }

    @Test
    void allocatingDoesNotWaitForWorkThatTheHostHoldsBack() {
        HostEvent event = device.newHostEvent();
        queue.waitFor(event);
        try (IntArray large = IntArray.allocate(device, 4 * MIB)) {
            increment(queue, large, large);
        }
        assertEquals(7, cell(7).get(0));
        event.signal();
    }

    @Test
    void runningOutStatesTheSizesAndTheDeviceGoesOn() {
        ByteArray first = ByteArray.allocate(device, 30 * MIB);
        ByteArray second = ByteArray.allocate(device, 30 * MIB);
        assertEquals(
                "Cannot allocate 5242880 bytes on fake:0 (Fake): open arrays take 62914560 of its 67108864 bytes.",
                assertThrows(DeviceOutOfMemoryException.class, () -> ByteArray.allocate(device, 5 * MIB))
                        .getMessage());
        first.close();
        assertEquals(0, ByteArray.allocate(device, 5 * MIB).get(0));
        second.close();
    }

    @Test
    void anArrayPastTheLimitNeverReachesTheDriver() {
        assertEquals(
                "Cannot allocate 73786976294838206456 bytes on fake:0 (Fake): the limit for one array is 33554432 bytes.",
                assertThrows(DeviceOutOfMemoryException.class, () -> LongArray.allocate(device, Long.MAX_VALUE))
                        .getMessage());
        assertThrows(IllegalArgumentException.class, () -> LongArray.allocate(device, -1));
        assertEquals(0, driver.allocations.get());
    }

    @Test
    void aDroppedQueueIsFreedAfterItsWork() throws InterruptedException {
        stall(device.newQueue());
        int withQueue = driver.openHandles.get();
        eventually(() -> driver.markers.get() == 1);
        assertFalse(driver.openHandles.get() < withQueue);
        gate.complete(null);
        eventually(() -> driver.openHandles.get() == withQueue - 1);
    }

    @Test
    void aDroppedDeviceIsFreedOnceItsArraysAreDroppedToo() throws InterruptedException {
        FakeDriver kept = new FakeDriver();
        FakeDriver dropped = new FakeDriver();
        IntArray array = IntArray.of(kept.open(), new int[] {5});
        IntArray.of(dropped.open(), new int[] {6});
        eventually(() -> dropped.openHandles.get() == 0);
        try (Device owner = array.device()) {
            assertEquals(5, array.get(0));
            owner.synchronize();
        }
    }
}
