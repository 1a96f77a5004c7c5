package dev.weft.test.runtime;

import static dev.weft.test.runtime.Work.counting;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

class ThreadsTest {
    /** Starts the threads together, and fails if any of them does. */
    private static void inThreads(Thread.Builder builder, int count, IntConsumer body) {
        Phaser start = new Phaser(count);
        List<CompletableFuture<Void>> threads = IntStream.range(0, count)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            body.accept(thread);
                        },
                        builder::start))
                .toList();
        threads.forEach(CompletableFuture::join);
    }

    @DeviceTest
    void threadsThatShareAnUnbuiltKernelSeeOnlyTheirOwnArguments(Device device) {
        inThreads(Thread.ofPlatform(), 16, thread -> {
            CommandQueue queue = thread % 2 == 0 ? device.defaultQueue() : device.newQueue();
            IntArray array = IntArray.of(device, counting(0, thread + 1));
            for (int launch = 0; launch < 500; launch++) {
                WorkKernels.add(queue, Range.over(array), array, thread, array);
            }
            assertArrayEquals(counting(500 * thread, thread + 1), array.toArray());
        });
    }

    @DeviceTest
    void aThousandVirtualThreadsLaunchAndWait(Device device) {
        inThreads(Thread.ofVirtual(), 1000, thread -> {
            try (IntArray array = IntArray.of(device, counting(thread, 3))) {
                WorkKernels.add(device, Range.over(array), array, thread, array);
                assertArrayEquals(counting(2 * thread, 3), array.toArray());
            }
        });
    }

    @DeviceTest
    void atomicsOnTheHostLoseNoUpdate(Device device) {
        IntArray counter = IntArray.allocate(device, 1);
        inThreads(Thread.ofPlatform(), 8, _ -> IntStream.range(0, 50).forEach(_ -> counter.atomicAdd(0, 1)));
        assertEquals(400, counter.get(0));
    }

    /** Each new size of group has the driver asked about its sub-groups. */
    @DeviceTest
    void aDeviceMayCloseWhileLaunchesAreBeingPlanned(Device like) {
        for (int round = 0; round < 8; round++) {
            Device device = Device.open(like.info().id());
            IntArray array = IntArray.allocate(device, 1);
            inThreads(Thread.ofPlatform(), 4, thread -> {
                assertThrows(IllegalStateException.class, () -> {
                    for (int launch = 0; ; launch++) {
                        WorkKernels.add(device, Range.of(0).groupSize(1 + (launch + thread) % 200), array, 1, array);
                        if (thread == 0 && launch == 10) {
                            device.close();
                        }
                    }
                });
            });
        }
    }

    @DeviceTest
    void aDeviceClosedUnderItsUsersGivesThemOnlyRightResultsOrRefusals(Device device) {
        Phaser rounds = new Phaser(8);
        inThreads(Thread.ofPlatform(), 8, thread -> {
            IllegalStateException refusal = assertThrows(IllegalStateException.class, () -> {
                for (int round = 0; ; round++) {
                    try (CommandQueue queue = device.newQueue();
                            IntArray array = IntArray.of(device, counting(round, 1000))) {
                        WorkKernels.add(queue, Range.over(array), array, 1, array);
                        assertArrayEquals(counting(round + 1, 1000), array.toArray());
                    }
                    if (round == 0) {
                        rounds.arriveAndAwaitAdvance();
                    } else if (thread == 0 && round == 10) {
                        device.close();
                    }
                }
            });
            assertTrue(refusal.getMessage().endsWith("is closed."), refusal::getMessage);
        });
    }
}
