package dev.weft.algorithms.internal.scratch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.HostEvent;
import dev.weft.I32;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.algorithms.Algorithms;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reuse of temporaries. */
class ScratchTest {
    private static IntArray borrowAndReturn(CommandQueue queue, long length) {
        try (Scratch scratch = new Scratch(queue)) {
            return (IntArray) scratch.take(new I32(0), length);
        }
    }

    @Test
    void aLaterCallOnTheSameQueueGetsTheSameArray() {
        Device device = Device.open("cpu");
        CommandQueue queue = device.defaultQueue();
        ScratchCache held = ScratchCache.of(queue);
        try (device) {
            IntArray first = borrowAndReturn(queue, 10);
            assertNotSame(first, borrowAndReturn(device.newQueue(), 10));
            assertNotSame(first, borrowAndReturn(queue, 11));
            try (Scratch scratch = new Scratch(queue)) {
                assertSame(first, scratch.take(new I32(0), 10));
                assertNotSame(first, borrowAndReturn(queue, 10));
            }
            LongStream.range(20, 28).forEach(length -> borrowAndReturn(queue, length));
            assertThrows(IllegalStateException.class, first::toArray, "the oldest is closed to make room");
        } finally {
            Reference.reachabilityFence(held);
        }
    }

    @Test
    void theCollectorTakesWhatIsShelved() {
        try (Device device = Device.open("cpu")) {
            WeakReference<IntArray> shelved = new WeakReference<>(borrowAndReturn(device.defaultQueue(), 10));
            System.gc();
            assertNull(shelved.get());
        }
    }

    @Kernel
    static void overrun(WorkItem it, IntArray x) {
        x.set(x.length(), 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTemporaryPassesAFaultOnOnlyWithinItsCall(boolean inFlight) {
        Device device = Device.open("cpu");
        CommandQueue queue = device.defaultQueue();
        ScratchCache held = ScratchCache.of(queue);
        try (device) {
            IntArray spoilt = IntArray.allocate(device, 1 << 20);
            IntArray sound = IntArray.allocate(device, 1 << 20);
            sound.fill(1);
            LongArray wrong = LongArray.allocate(device, 1);
            LongArray right = LongArray.allocate(device, 1);
            HostEvent start = device.newHostEvent();
            queue.waitFor(start);
            ScratchTestKernels.overrun(device, Range.of(1), spoilt);
            Algorithms.sumInto(spoilt, wrong);
            if (!inFlight) {
                start.signal();
                assertThrows(CompletionException.class, queue.record().toFuture()::join);
            }
            Algorithms.sumInto(sound, right);
            start.signal();
            assertEquals(1 << 20, Algorithms.sum(sound));
            assertEquals(1 << 20, right.get(0));
            assertThrows(KernelException.class, wrong::toArray);
        } finally {
            Reference.reachabilityFence(held);
        }
    }

    @Test
    void threadsThatShareAQueueDoNotShareTemporaries() {
        try (Device device = Device.open("cpu")) {
            IntStream.range(0, 16).parallel().forEach(seed -> {
                int[] keys = new SplittableRandom(seed).ints(50_000).toArray();
                IntArray x = IntArray.of(device, keys);
                Algorithms.sort(x);
                Arrays.sort(keys);
                assertArrayEquals(keys, x.toArray());
            });
        }
    }
}
