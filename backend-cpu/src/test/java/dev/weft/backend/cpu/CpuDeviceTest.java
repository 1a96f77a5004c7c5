package dev.weft.backend.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.IntArray;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CpuDeviceTest {
    @AutoClose
    private final Device device = Device.open("cpu");

    private final IntArray one = IntArray.allocate(device, 1);

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "1009, 1, 1", "1, 1009, 1", "37, 101, 3", "300001, 2, 1"})
    void runsEachItemOnce(int width, int height, int depth) {
        IntArray visits = IntArray.allocate(device, (long) width * height * depth);
        new HandWrittenKernel(false, launch -> (x, y, z, count) -> {
                    for (int i = 0; i < count; i++) {
                        ((int[]) launch.storage(0))[(int) x + i + width * (y + height * z)]++;
                    }
                })
                .launch(device, Range.of(width, height, depth), visits);
        assertArrayEquals(IntStream.generate(() -> 1).limit(visits.length()).toArray(), visits.toArray());
    }

    @Test
    void usesEveryCoreWithAProgramAndADaemonForEach() {
        CountDownLatch absent = new CountDownLatch(CpuBackend.CORES);
        new HandWrittenKernel(false, launch -> {
                    Thread owner = Thread.currentThread();
                    absent.countDown();
                    return (x, y, z, count) -> {
                        assertSame(owner, Thread.currentThread());
                        assertTrue(owner.isDaemon());
                        while (absent.getCount() > 0) {
                            launch.poll();
                        }
                    };
                })
                .launch(device, Range.of(1 << 20), one);
        device.defaultQueue().record().toFuture().join(); // A plain wait might lend this thread to the launch.
        assertEquals(0, absent.getCount());
    }

    @Test
    void aGroupMayWaitForAnEarlierOne() {
        AtomicLong turn = new AtomicLong();
        new HandWrittenKernel(true, launch -> (x, y, z, count) -> {
                    for (long group = x; group < x + count; group++) {
                        while (!turn.compareAndSet(group, group + 1)) {
                            launch.poll();
                        }
                    }
                })
                .launch(device, Range.of(5000 * 8).groupSize(8), one);
        device.synchronize();
        assertEquals(5000, turn.get());
    }

    @Test
    void aFaultReleasesThoseWhoWait() {
        new HandWrittenKernel(true, launch -> (x, y, z, count) -> {
                    while (x > 0) {
                        launch.poll();
                    }
                    throw launch.fault(0, 3, 7, 1);
                })
                .launch(device, Range.of(1 << 20).groupSize(8), one);
        assertEquals(
                7,
                assertThrows(KernelException.class, device::synchronize).index().orElseThrow());
    }

    @Test
    void anUncheckedKernelThatCrashesIsNamedAndLeavesTheDeviceUsable() {
        new HandWrittenKernel(false, launch -> (x, y, z, count) -> ((int[]) launch.storage(0))[5] = 1)
                .launch(device, Range.of(1), one);
        String message =
                assertThrows(DeviceException.class, device::synchronize).getMessage();
        assertTrue(message.contains("Hand.written") && message.contains("checked = false"), message);
        assertArrayEquals(new int[] {4}, IntArray.of(device, new int[] {4}).toArray());
    }

    @Test
    void aLaunchDoesNotWait() {
        CompletableFuture<Integer> later = new CompletableFuture<>();
        new HandWrittenKernel(false, launch -> (x, y, z, count) -> ((int[]) launch.storage(0))[0] = later.join())
                .launch(device, Range.of(1), one);
        later.complete(9);
        assertEquals(9, one.get(0));
    }

    @Test
    void fillsExactlyItsRange() {
        LongArray array = LongArray.allocate(device, 10_007);
        array.slice(3, 10_000).fill(0x0102_0304_0506_0708L);
        long[] expected = new long[10_007];
        Arrays.fill(expected, 3, 10_000, 0x0102_0304_0506_0708L);
        assertArrayEquals(expected, array.toArray());
    }

    @Test
    void refusesMoreElementsThanAJavaArrayHolds() {
        String message = assertThrows(RuntimeException.class, () -> ByteArray.allocate(device, 1L << 31))
                .getMessage();
        assertTrue(message.contains("2147483648"), message);
    }
}
