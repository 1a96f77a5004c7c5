package dev.weft.test.runtime;

import static dev.weft.test.runtime.Work.counting;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Weft's threads are few, however many queues and waiters there are. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ManyQueuesTest {
    private static final int QUEUES = 400;
    private static final int MOST_THREADS = 100 + 2 * Runtime.getRuntime().availableProcessors();

    private static List<String> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("weft-"))
                .toList();
    }

    private static void assertFewThreads() {
        int count = threads().size();
        assertTrue(count <= MOST_THREADS, count + " threads");
    }

    private static CompletableFuture<Void> inVirtualThread(Runnable body) {
        return CompletableFuture.runAsync(body, Thread::startVirtualThread);
    }

    private static void serveRequests(Device device, int count) {
        IntStream.range(0, count)
                .mapToObj(request -> inVirtualThread(() -> {
                    try (CommandQueue queue = device.newQueue();
                            IntArray array = IntArray.of(device, counting(request, 2))) {
                        WorkKernels.add(queue, Range.of(2), array, 1, array);
                        assertEquals(request + 2, array.get(1));
                    }
                }))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @DeviceTest
    void eachOfManyVirtualThreadsMayHaveAQueue(Device device) {
        serveRequests(device, QUEUES);
        assertFewThreads();
    }

    @DeviceTest
    void queuesThatTheHostHoldsBackStarveNoOther(Device device) throws InterruptedException {
        List<HostEvent> starts = new ArrayList<>();
        List<CompletableFuture<Void>> ends = new ArrayList<>();
        CountDownLatch started = new CountDownLatch(QUEUES / 2);
        for (int index = 0; index < QUEUES / 2; index++) {
            int[] expected = counting(index + 2, 2);
            IntArray array = IntArray.of(device, counting(index, 2));
            CommandQueue held = device.newQueue();
            CommandQueue follower = device.newQueue();
            starts.add(device.newHostEvent());
            held.waitFor(starts.getLast());
            Device.suspendingSync(() -> {
                WorkKernels.add(held, Range.of(2), array, 1, array);
                WorkKernels.add(follower, Range.of(2), array, 1, array);
            });
            ends.add(inVirtualThread(() -> {
                started.countDown();
                assertArrayEquals(expected, array.toArray());
                follower.close();
                held.close();
            }));
        }
        started.await();
        serveRequests(device, 20);
        assertFewThreads();
        assertFalse(ends.stream().anyMatch(CompletableFuture::isDone));
        while (!ends.isEmpty()) {
            starts.removeLast().signal();
            ends.removeLast().join();
        }
    }

    /** Under this policy each close goes on in the background. */
    @Test
    void closesWithATimeLimitTakeNoThreadEach() {
        try (Device device = Device.open("cpu", DeviceOptions.defaults().with(DevicePolicy.LTS, true))) {
            serveRequests(device, QUEUES);
            assertFewThreads();
        }
    }

    static final class Server {
        public static void main(String[] arguments) throws InterruptedException {
            try (Device device = Device.open()) {
                serveRequests(device, 1500);
            }
            int peak = ManagementFactory.getThreadMXBean().getPeakThreadCount();
            assertTrue(peak <= MOST_THREADS, peak + " threads");
            for (int tries = 0; tries < 250 && threads().size() > 1; tries++) {
                Thread.sleep(100);
            }
            System.out.print(threads());
        }
    }

    @Test
    void thePeakIsBoundedAndOnlyTheCleanerOutlastsTheDevice() throws IOException, InterruptedException {
        assertEquals("[weft-cleaner]", FreshJvm.run(Server.class, Map.of("WEFT_DEVICE", "cpu")));
    }
}
