package dev.weft.internal.device;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceEvent;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.spi.Launch;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing is freed under a call that uses it. */
class HandleLifetimeTest extends OnFakeDevice {
    private static volatile Runnable duringRead = () -> {};

    record Cell(int value) {
        Cell {
            duringRead.run();
        }
    }

    private static void useEverything(Device device) {
        CommandQueue queue = device.newQueue();
        IntArray array = IntArray.of(device, new int[1]);
        DeviceEvent start = queue.record();
        for (int group = 1; group <= 2; group++) {
            Launch launch = Launch.begin(READ_AND_WRITE, queue, Range.of(4).groupSize(group));
            launch.array(array);
            launch.array(array);
            launch.submit(null);
        }
        queue.record().elapsedSince(start);
        array.copyTo(device.newPinnedArena().allocate(4));
    }

    /** Returns whether the device closed while the program was held inside its nth call of the driver. */
    private static boolean closesDuringCall(int n, boolean virtual, AtomicInteger calls) {
        FakeDriver driver = new FakeDriver();
        Device device = driver.open();
        CompletableFuture<Void> inside = new CompletableFuture<>();
        CompletableFuture<Void> resume = new CompletableFuture<>();
        driver.duringCall = () -> {
            if (calls.incrementAndGet() == n) {
                inside.complete(null);
                resume.join();
            }
        };
        CompletableFuture<Void> program = CompletableFuture.runAsync(
                () -> useEverything(device), (virtual ? Thread.ofVirtual() : Thread.ofPlatform())::start);
        CompletableFuture.anyOf(inside, program).join();
        CompletableFuture<Void> closed = CompletableFuture.runAsync(device::close, Thread::startVirtualThread);
        boolean closedEarly = inside.isDone()
                && closed.thenApply(_ -> true)
                        .completeOnTimeout(false, 30, MILLISECONDS)
                        .join();
        resume.complete(null);
        closed.join();
        Throwable thrown = program.handle((_, failure) -> failure).join();
        if (thrown != null) {
            assertInstanceOf(IllegalStateException.class, thrown.getCause());
            assertTrue(thrown.getMessage().endsWith("is closed."), thrown::getMessage);
        }
        assertEquals(0, driver.openHandles.get());
        return closedEarly;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closingWaitsForWhicheverCallIsUnderWay(boolean virtual) {
        AtomicInteger calls = new AtomicInteger();
        closesDuringCall(0, virtual, calls);
        assertTrue(calls.get() >= 12, calls::toString);
        for (int n = 1; n <= calls.get(); n++) {
            assertFalse(closesDuringCall(n, virtual, new AtomicInteger()), "call " + n);
        }
    }

    @Test
    void aLaunchThatIsPlannedAfterTheCloseAsksTheDriverNothing() {
        IntArray array = cell(1);
        increment(queue, array, array);
        Launch launch = Launch.begin(READ_AND_WRITE, queue, Range.of(3).groupSize(3));
        launch.array(array);
        launch.array(array);
        device.close();
        driver.duringCall = () -> {
            throw new AssertionError("Used after it was freed");
        };
        assertThrows(IllegalStateException.class, () -> launch.submit(null));
    }

    @Test
    void memoryThatTheHostIsReadingInPlaceOutlivesItsArrayAndItsDevice() {
        driver.sharesMemory = true;
        StructArray<Cell> cells = StructArray.allocate(device, Cell.class, 1);
        CompletableFuture<Void> inside = new CompletableFuture<>();
        duringRead = () -> {
            inside.complete(null);
            gate.join();
        };
        CompletableFuture<Cell[]> read = CompletableFuture.supplyAsync(cells::toArray, Thread::startVirtualThread);
        inside.join();
        cells.close();
        CompletableFuture<Void> closed = CompletableFuture.runAsync(device::close, Thread::startVirtualThread);
        assertThrows(TimeoutException.class, () -> closed.get(100, MILLISECONDS));
        assertEquals(Integer.BYTES, driver.bytesInUse.get());
        gate.complete(null);
        assertEquals(1, read.join().length);
    }
}
