package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.DeviceEvent;
import dev.weft.DeviceException;
import dev.weft.IntArray;
import dev.weft.KernelException;
import dev.weft.backend.KernelFacts.FaultSite;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class FaultDeliveryTest extends OnFakeDevice {
    private final CommandQueue other = device.newQueue();
    private final IntArray in = cell(1);
    private final IntArray out = cell(2);

    private void fail(CommandQueue on, long item) {
        launch(READ_AND_WRITE, on, launch -> launch.report().fault(0, item, 9, 4), in, out);
    }

    private static long itemOf(Executable call) {
        return assertThrows(KernelException.class, call).workItem();
    }

    private static long itemOf(CompletableFuture<Void> future) {
        Throwable cause = assertThrows(CompletionException.class, future::join).getCause();
        return assertInstanceOf(KernelException.class, cause).workItem();
    }

    private static void onAnotherThread(Runnable action) {
        CompletableFuture.runAsync(action, Thread::startVirtualThread).join();
    }

    @Test
    void theNextWaitThrowsItOnce() {
        fail(queue, 3);
        KernelException fault = assertThrows(KernelException.class, queue::synchronize);
        assertEquals(
                "Foo.bar failed at Foo.java:12, in work item 3: index 9 is out of bounds for out of length 4",
                fault.getMessage());
        assertEquals(
                List.of("Foo.bar", "Foo.java", 12, 3L, OptionalLong.of(9), OptionalLong.of(4)),
                List.of(fault.kernel(), fault.file(), fault.line(), fault.workItem(), fault.index(), fault.length()));
        increment(queue, in, out);
        assertEquals(2, out.get(0));
    }

    @Test
    void onlyItsOwnQueueAndOutputsThrowIt() throws InterruptedException {
        DeviceEvent before = queue.record();
        fail(queue, 3);
        eventually(queue.record()::isDone);
        before.await();
        other.synchronize();
        assertEquals(1, in.get(0));
        assertThrows(KernelException.class, out::toArray);
        queue.synchronize();
    }

    @Test
    void whatWasComputedFromItsOutputsThrowsItToo() {
        IntArray derived = cell(0);
        IntArray copy = cell(0);
        fail(other, 3);
        increment(queue, out, derived);
        copy.copyFrom(derived);
        assertEquals(3, assertThrows(KernelException.class, copy::toArray).workItem());
    }

    @Test
    void whatWasComputedFromTwoFaultsStillThrowsOnceOneIsSeen() {
        IntArray second = cell(0);
        IntArray derived = IntArray.allocate(device, 2);
        fail(queue, 3);
        launch(READ_AND_WRITE, other, launch -> launch.report().fault(0, 5, 9, 4), in, second);
        derived.slice(0, 1).copyFrom(out);
        derived.slice(1, 2).copyFrom(second);
        assertEquals(3, assertThrows(KernelException.class, queue::synchronize).workItem());
        assertEquals(5, assertThrows(KernelException.class, derived::toArray).workItem());
    }

    @Test
    void oneWaitThrowsTheFirstOfSeveralAndKeepsTheOthers() {
        for (int item = 0; item < 100; item++) {
            fail(queue, item);
        }
        KernelException first = assertThrows(KernelException.class, device::synchronize);
        assertEquals(0, first.workItem());
        assertEquals(1, ((KernelException) first.getSuppressed()[0]).workItem());
    }

    @Test
    void everyFutureFailsWithItAndNoneUsesItUp() {
        fail(queue, 3);
        DeviceEvent event = queue.record();
        for (int future = 0; future < 2; future++) {
            CompletionException failure = assertThrows(CompletionException.class, event.toFuture()::join);
            assertInstanceOf(KernelException.class, failure.getCause());
        }
        assertEquals(3, assertThrows(KernelException.class, queue::synchronize).workItem());
    }

    @Test
    void noOtherThreadUsesItUp() {
        for (Executable theirs : List.<Executable>of(device::synchronize, other::synchronize, out::toArray)) {
            for (Executable mine : List.<Executable>of(device::synchronize, other::synchronize)) {
                fail(other, 3);
                onAnotherThread(() -> assertEquals(3, itemOf(theirs)));
                assertEquals(3, itemOf(mine));
                device.synchronize();
            }
        }
    }

    @Test
    void itsQueueStillThrowsItToWhoeverTookTheWorkOver() {
        onAnotherThread(() -> fail(other, 3));
        onAnotherThread(() -> assertEquals(3, itemOf(device::synchronize)));
        assertEquals(3, itemOf(other::synchronize));
        other.synchronize();
        onAnotherThread(other::synchronize);
        onAnotherThread(device::synchronize);
    }

    @Test
    void aThreadThatCaughtAnothersFaultCanLaunchAgain() {
        onAnotherThread(() -> fail(other, 3));
        assertEquals(3, itemOf(device::synchronize));
        increment(other, in, out);
        other.record().toFuture().join();
        other.synchronize();
        assertEquals(2, out.get(0));
    }

    @Test
    void eachOfManyThreadsOnOneQueueIsTold() {
        Phaser launched = new Phaser(300);
        IntStream.range(0, 300)
                .mapToObj(_ -> CompletableFuture.runAsync(
                        () -> {
                            fail(queue, 3);
                            launched.arriveAndAwaitAdvance();
                            assertEquals(3, itemOf(queue::synchronize));
                            queue.synchronize();
                        },
                        Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Test
    void oneReadThrowsAllThatSpoiltTheArrayAndLeavesOtherFaults() {
        launch(READ_AND_WRITE, queue, launch -> launch.report().fault(0, 77, 9, 4), in, cell(0));
        IntStream.range(0, 50).forEach(item -> fail(queue, item));
        assertEquals(0, itemOf(out::toArray));
        KernelException left = assertThrows(KernelException.class, queue::synchronize);
        assertEquals(List.of(77L, 0), List.of(left.workItem(), left.getSuppressed().length));
    }

    @Test
    void aFutureFailsOnlyForTheWorkSinceTheLastOne() {
        stall(queue);
        List<CompletableFuture<Void>> futures = new ArrayList<>();
        for (int step = 0; step < 100; step++) {
            if (step % 2 == 0) {
                fail(queue, step);
            }
            queue.record(); // An event that has no future hides nothing.
            increment(queue, in, cell(0));
            futures.add(queue.record().toFuture());
        }
        gate.complete(null);
        for (int step = 0; step < 100; step += 2) {
            assertEquals(step, itemOf(futures.get(step)));
            futures.get(step + 1).join();
        }
        assertEquals(0, itemOf(queue::synchronize));
    }

    @Test
    void aFutureFailsEvenIfAWaitOrAnotherThreadsFutureCameFirst() {
        fail(queue, 3);
        onAnotherThread(() -> assertEquals(3, itemOf(queue.record().toFuture())));
        DeviceEvent mine = queue.record();
        assertEquals(3, itemOf(queue::synchronize));
        assertEquals(3, itemOf(mine.toFuture()));
        queue.record().toFuture().join();
    }

    @Test
    void faultsThatNobodyReadsDoNotPileUp() throws InterruptedException {
        List<WeakReference<Throwable>> causes = new ArrayList<>();
        for (int step = 0; step < 3000; step++) {
            Throwable cause = new AssertionError();
            causes.add(new WeakReference<>(cause));
            CommandQueue on = step % 2 == 0 ? queue : device.newQueue();
            launch(
                    READ_AND_WRITE,
                    on,
                    launch -> {
                        FaultSite site = launch.kernel().facts().faultSites().getFirst();
                        launch.report().fault(site, 3, 9, 4, cause);
                    },
                    out,
                    out);
            assertEquals(3, itemOf(on.record().toFuture()));
        }
        eventually(() -> causes.stream().filter(cause -> !cause.refersTo(null)).count() < 50);
        assertEquals(3, itemOf(device::synchronize));
    }

    @Test
    void closingDoesNotThrowWhatWasThrownElsewhere() {
        fail(other, 3);
        onAnotherThread(() -> assertEquals(3, itemOf(other::synchronize)));
        other.close();
        device.close();
    }

    @Test
    void aLaunchThatTheDriverRefusesMendsNothing() {
        fail(queue, 3);
        driver.spareNeeded = FakeDriver.MEMORY;
        assertThrows(DeviceException.class, () -> increment(queue, in, out));
        driver.spareNeeded = 0;
        assertEquals(3, itemOf(queue::synchronize));
        assertEquals(3, itemOf(out::toArray));
    }

    @Test
    void closingThrowsItAndStillCloses() {
        fail(other, 3);
        assertThrows(KernelException.class, other::close);
        assertThrows(IllegalStateException.class, other::synchronize);
        fail(queue, 4);
        assertEquals(4, assertThrows(KernelException.class, device::close).workItem());
    }

    @Test
    void aDriversFailureReachesWhoeverReadsTheOutputs() {
        launch(
                READ_AND_WRITE,
                queue,
                _ -> {
                    throw new DeviceException("The device was lost");
                },
                in,
                out);
        String message = assertThrows(DeviceException.class, out::toArray).getMessage();
        assertTrue(message.contains("The device was lost"), message);
    }
}
