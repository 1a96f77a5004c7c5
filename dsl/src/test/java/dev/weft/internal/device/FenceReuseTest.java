package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.CommandQueue;
import dev.weft.IntArray;
import dev.weft.backend.DriverQueue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A queue uses its regular fences again, but not one that something else refers to. */
class FenceReuseTest extends OnFakeDevice {
    private static final int INTERVAL = DriverQueue.CAPACITY / 2;

    private void repeat(int count, IntArray cell) {
        for (int done = 0; done < count; done++) {
            increment(queue, cell, cell);
        }
    }

    @Test
    void aQueueThatFollowedOneDoesNotComeToWaitForLaterWork() {
        IntArray early = cell(0);
        IntArray late = cell(0);
        IntArray copy = cell(0);
        CommandQueue other = device.newQueue();
        repeat(1, early);
        repeat(INTERVAL, late);
        increment(other, early, copy);
        repeat(INTERVAL, late);
        queue.synchronize();
        stall(queue);
        repeat(INTERVAL, late);
        other.synchronize();
        assertEquals(2, copy.get(0));
    }

    @Test
    void threadsThatFillOneQueueAllGetRoom() {
        IntArray count = cell(0);
        Stream.of(Thread.ofPlatform(), Thread.ofPlatform(), Thread.ofPlatform(), Thread.ofVirtual())
                .map(thread -> CompletableFuture.runAsync(() -> repeat(3 * INTERVAL, count), thread::start))
                .toList()
                .forEach(CompletableFuture::join);
        assertEquals(12 * INTERVAL, count.get(0));
    }
}
