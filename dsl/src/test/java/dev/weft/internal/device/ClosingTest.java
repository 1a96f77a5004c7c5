package dev.weft.internal.device;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.invoke.MethodType.methodType;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.KernelException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosingTest extends OnFakeDevice {
    private void assertBothWait(Runnable close) {
        CompletableFuture<Void> one = CompletableFuture.runAsync(close, Thread::startVirtualThread);
        CompletableFuture<Void> two = CompletableFuture.runAsync(close, Thread::startVirtualThread);
        assertThrows(
                TimeoutException.class, () -> CompletableFuture.anyOf(one, two).get(200, MILLISECONDS));
        gate.complete(null);
        one.join();
        two.join();
    }

    @Test
    void aSecondCloseOfADeviceWaitsToo() {
        stall(queue);
        assertBothWait(() -> {
            device.close();
            assertEquals(0, driver.openHandles.get());
        });
    }

    @Test
    void aSecondCloseOfAQueueWaitsToo() {
        CommandQueue other = device.newQueue();
        stall(other);
        assertBothWait(other::close);
    }

    /** Runs an action while native code has the segment: in the comparison of a sort of two bytes. */
    @SuppressWarnings("restricted")
    private static void whileNativeCodeHolds(MemorySegment segment, Runnable action) throws Throwable {
        Linker linker = Linker.nativeLinker();
        FutureTask<Void> task = new FutureTask<>(action, null);
        MethodHandle run = MethodHandles.lookup().findVirtual(Runnable.class, "run", methodType(void.class));
        FunctionDescriptor compare = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
        MemorySegment comparison = linker.upcallStub(
                MethodHandles.foldArguments(MethodHandles.empty(compare.toMethodType()), run.bindTo(task)),
                compare,
                Arena.ofAuto());
        linker.downcallHandle(
                        linker.defaultLookup().findOrThrow("qsort"),
                        FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(segment, 2L, 1L, comparison);
        task.get();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pinnedMemoryThatNativeCodeHoldsOutlivesItsDevice(boolean thenTheArenaCloses) throws Throwable {
        Arena busy = device.newPinnedArena();
        MemorySegment held = busy.allocate(2);
        MemorySegment idle = device.newPinnedArena().allocate(2);
        increment(queue, cell(1), cell(2));
        whileNativeCodeHolds(held, () -> {
            for (AutoCloseable owner : List.of(device, device, busy)) {
                String message =
                        assertThrows(IllegalStateException.class, owner::close).getMessage();
                assertTrue(message.contains("I/O or a native call"), message);
                assertEquals(2, driver.openHandles.get(), "the segment's buffer, and the driver that owns it");
            }
            assertFalse(idle.scope().isAlive());
            assertTrue(held.scope().isAlive());
        });
        (thenTheArenaCloses ? busy : device).close();
        assertFalse(held.scope().isAlive());
        assertEquals(0, driver.openHandles.get());
    }

    @Test
    void pinnedMemoryThatNativeCodeHoldsHidesNoFault() throws Throwable {
        launch(READ_AND_WRITE, queue, launch -> launch.report().fault(0, 3, 9, 4), cell(1), cell(2));
        whileNativeCodeHolds(device.newPinnedArena().allocate(2), () -> {
            KernelException fault = assertThrows(KernelException.class, device::close);
            assertInstanceOf(IllegalStateException.class, fault.getSuppressed()[0]);
        });
    }

    @Test
    void exitGivesUpOnADeviceWhoseLockIsHeldButStillFinishesTheNext() {
        FakeDriver sound = new FakeDriver();
        DeviceState stuck = ((DeviceHandle) device).state;
        try (Device next = sound.open()) {
            launch(
                    READ_AND_WRITE,
                    next.defaultQueue(),
                    _ -> {},
                    IntArray.allocate(next, 1),
                    IntArray.allocate(next, 1));
            try (var _ = stuck.context.locked()) {
                CompletableFuture.runAsync(
                                () -> OpenDevices.finishWork(
                                        List.of(stuck, ((DeviceHandle) next).state), Duration.ofSeconds(1)),
                                Thread::startVirtualThread)
                        .join();
            }
            assertTrue(driver.abandoned);
            assertFalse(sound.abandoned);
        }
    }
}
