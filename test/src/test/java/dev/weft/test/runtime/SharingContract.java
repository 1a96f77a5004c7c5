package dev.weft.test.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.*;

import dev.weft.*;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What holds on every back end that shares. A subclass plays the other library, by calling its driver. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class SharingContract {
    private static final Range FOUR = Range.of(4);

    @TempDir
    protected Path folder;

    protected Device device;
    protected CommandQueue queue;
    protected long context;
    protected long deviceHandle;

    record Pair(int first, int second) {}

    protected abstract Device open() throws IOException;

    protected abstract long allocate(long bytes);

    protected abstract long allocateOnHost(long bytes);

    protected abstract void free(long address);

    protected abstract void freeOnHost(long address);

    protected abstract void enqueueCopy(long queue, long source, long target, long bytes);

    @Kernel
    static void increment(WorkItem it, IntArray x) {
        x.set(it.index(), x.get(it.index()) + 1);
    }

    @BeforeEach
    protected void openDevice() throws IOException {
        use(open());
    }

    protected void use(Device opened) {
        device = opened;
        queue = device.newQueue();
        queue.enqueueNative(List.of(), List.of(), lent -> {
            context = lent.context();
            deviceHandle = lent.device();
        });
    }

    @AfterEach
    protected void closeDevice() {
        device.close();
    }

    private IntArray counting() {
        return IntArray.of(device, new int[] {1, 2, 3, 4});
    }

    private void copyNatively(IntArray source, IntArray target) {
        queue.enqueueNative(
                List.of(source),
                List.of(target),
                lent -> enqueueCopy(lent.handle(), lent.address(source), lent.address(target), 4 * source.length()));
    }

    /** Behind the back of Weft, which orders nothing for it. */
    private void copyUnlisted(long source, long target, long bytes) {
        queue.enqueueNative(List.of(), List.of(), lent -> enqueueCopy(lent.handle(), source, target, bytes));
        queue.synchronize();
    }

    protected static void assertRefused(Class<? extends RuntimeException> type, String reason, Executable call) {
        String message = assertThrows(type, call).getMessage();
        assertTrue(message.contains(reason), message);
    }

    protected void assertNotWrapped(String reason, long address, long length) {
        List<String> released = new ArrayList<>();
        assertRefused(
                IllegalArgumentException.class,
                reason,
                () -> IntArray.wrap(device, address, length, () -> released.add(reason)));
        assertEquals(List.of(), released);
    }

    private static void assertPending(CompletableFuture<?> future) {
        assertThrows(TimeoutException.class, () -> future.get(50, MILLISECONDS));
    }

    @Test
    void nativeWorkTakesItsPlaceAmongKernelsOfAnyQueue() {
        assertOrdered();
    }

    protected void assertOrdered() {
        for (CommandQueue kernels : List.of(queue, device.newQueue())) {
            IntArray x = counting();
            IntArray y = IntArray.allocate(device, 4);
            for (int round = 0; round < 10; round++) {
                SharingContractKernels.increment(kernels, FOUR, x);
                copyNatively(x, y);
                SharingContractKernels.increment(kernels, FOUR, y);
                copyNatively(y, x);
            }
            assertArrayEquals(new int[] {21, 22, 23, 24}, x.toArray());
        }
    }

    @Test
    void slicesStartAtTheirOffsetsAndNewArraysAreZeroedFirst() {
        IntArray y = IntArray.allocate(device, 4);
        copyNatively(counting().slice(1, 3), y.slice(2, 4));
        assertArrayEquals(new int[] {0, 0, 2, 3}, y.toArray());
        assertEquals(y.nativeAddress() + 12, y.slice(3, 4).nativeAddress());
    }

    @Test
    void anArrayThatIsClosedAtOnceLastsUntilTheWorkHasEnded() {
        IntArray y = IntArray.allocate(device, 4);
        try (IntArray x = counting()) {
            copyNatively(x, y);
        }
        IntArray.of(device, new int[] {9, 9, 9, 9}).close();
        assertArrayEquals(new int[] {1, 2, 3, 4}, y.toArray());
    }

    @Test
    void theBodyWaitsForHeldWorkThatComesBeforeItAndForNoOther() {
        for (CommandQueue held : List.of(queue, device.newQueue())) {
            IntArray x = counting();
            IntArray y = IntArray.allocate(device, 4);
            HostEvent go = device.newHostEvent();
            held.waitFor(go);
            SharingContractKernels.increment(held, FOUR, x);
            CompletableFuture<Void> copied =
                    CompletableFuture.runAsync(() -> copyNatively(x, y), Thread::startVirtualThread);
            assertPending(copied);
            device.defaultQueue().enqueueNative(List.of(), List.of(), _ -> go.signal());
            copied.join();
            assertArrayEquals(new int[] {2, 3, 4, 5}, y.toArray());
        }
    }

    @Test
    void whatIsComputedFromASpoiltArrayIsSpoilt() {
        IntArray x = counting();
        IntArray y = counting();
        SharingContractKernels.increment(queue, Range.of(5), x);
        copyNatively(x, y);
        assertThrows(KernelException.class, y::toArray);
        assertThrows(KernelException.class, x::nativeAddress);
        copyNatively(counting(), y);
        assertThrows(KernelException.class, y::toArray);
    }

    @Test
    void aBodyThatThrowsSpoilsWhatItWasToWriteAndNothingElse() {
        IntArray x = counting();
        IntArray y = counting();
        RuntimeException failure = new RuntimeException("no plan");
        Executable failing = () -> queue.enqueueNative(List.of(x), List.of(y.slice(0, 2)), _ -> {
            throw failure;
        });
        assertSame(failure, assertThrows(RuntimeException.class, failing));
        queue.synchronize();
        assertSame(failure, assertThrows(DeviceException.class, y::toArray).getCause());
        assertEquals(3, y.get(2));
        y.fill(0);
        copyNatively(x, y);
        assertArrayEquals(new int[] {1, 2, 3, 4}, y.toArray());
    }

    @Test
    void theBodyCannotCallBackIntoWeft() {
        IntArray x = counting();
        LaunchGraph graph = LaunchGraph.record(device, on -> SharingContractKernels.increment(on, FOUR, x));
        List<Executable> calls = List.of(
                x::toArray,
                x::close,
                graph::close,
                queue::synchronize,
                queue::close,
                device::close,
                () -> x.fill(0),
                () -> IntArray.allocate(device, 1),
                () -> SharingContractKernels.increment(queue, FOUR, x),
                () -> copyNatively(x, x));
        queue.enqueueNative(
                List.of(x),
                List.of(),
                _ -> calls.forEach(call -> assertRefused(IllegalStateException.class, "body of enqueueNative", call)));
        queue.replay(graph);
        assertArrayEquals(new int[] {2, 3, 4, 5}, x.toArray());
    }

    @Test
    void misuseOfNativeWorkIsRefused() {
        IntArray x = counting();
        List<NativeQueue> kept = new ArrayList<>();
        queue.enqueueNative(List.of(x.slice(0, 3)), List.of(), lent -> {
            kept.add(lent);
            assertEquals(lent.address(x.slice(0, 1)) + 8, lent.address(x.slice(2, 3)));
            assertRefused(IllegalArgumentException.class, "List it", () -> lent.address(x));
        });
        assertRefused(IllegalStateException.class, "until the body", kept.getFirst()::handle);
        assertRefused(
                IllegalStateException.class,
                "until the body",
                () -> kept.getFirst().address(x));
        List<Runnable> unrecordable =
                List.of(() -> copyNatively(x, x), x::nativeAddress, () -> IntArray.wrap(device, 16, 1));
        for (Runnable call : unrecordable) {
            assertRefused(
                    IllegalStateException.class, "while recording", () -> LaunchGraph.record(device, _ -> call.run()));
        }
        try (Device cpu = Device.open("cpu")) {
            assertRefused(
                    IllegalArgumentException.class, "another Device", () -> copyNatively(IntArray.allocate(cpu, 4), x));
        }
        IntArray slice = x.slice(0, 4);
        slice.close();
        assertRefused(IllegalStateException.class, "closed", () -> copyNatively(slice, x));
        assertRefused(IllegalStateException.class, "closed", slice::nativeAddress);
        queue.close();
        assertRefused(IllegalStateException.class, "queue is closed", () -> copyNatively(x, x));
    }

    @Test
    void theProfilerTimesNativeWork() throws IOException {
        Path file = folder.resolve("profile.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            copyNatively(counting(), counting());
            queue.synchronize();
            recording.dump(file);
        }
        assertEquals(
                List.of(device.info().id()),
                RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.getEventType().getName().equals("dev.weft.NativeWork"))
                        .map(event -> event.getString("device"))
                        .toList());
    }

    @Test
    void aKeptAddressComesAfterEarlierWorkAndAfterTheZeroing() {
        IntArray x = counting();
        IntArray y = IntArray.allocate(device, 4);
        HostEvent go = device.newHostEvent();
        CommandQueue other = device.newQueue();
        other.waitFor(go);
        SharingContractKernels.increment(other, FOUR, x);
        CompletableFuture<Long> source = CompletableFuture.supplyAsync(x::nativeAddress, Thread::startVirtualThread);
        assertPending(source);
        go.signal();
        copyUnlisted(source.join(), y.nativeAddress(), 8);
        assertArrayEquals(new int[] {2, 3, 0, 0}, y.toArray());
    }

    @Test
    void wrappedMemoryIsNotClearedPooledOrFreed() {
        long address = allocate(16);
        IntArray x = counting();
        copyUnlisted(x.nativeAddress(), address, 16);
        try (IntArray wrapped = IntArray.wrap(device, address, 4)) {
            assertEquals(address, wrapped.nativeAddress());
            SharingContractKernels.increment(queue, FOUR, wrapped);
        }
        // This has to wait for the kernel, which the closed array still has in flight.
        try (StructArray<Pair> pairs = StructArray.wrap(device, Pair.class, address, 2)) {
            assertEquals(new Pair(4, 5), pairs.get(1));
        }
        assertNotEquals(address, IntArray.allocate(device, 4).nativeAddress());
        copyUnlisted(address, x.nativeAddress(), 16);
        assertArrayEquals(new int[] {2, 3, 4, 5}, x.toArray());
        free(address);
    }

    private IntArray wrapOwn(AtomicInteger releases, CompletableFuture<Boolean> released) {
        long address = allocate(16);
        return IntArray.wrap(device, address, 4, () -> {
            free(address);
            releases.incrementAndGet();
            released.complete(true);
        });
    }

    @Test
    void theReleaseRunsOnceWhenTheArrayIsClosedAndItsWorkHasEnded() {
        assertReleasedAfterWork();
    }

    protected void assertReleasedAfterWork() {
        AtomicInteger releases = new AtomicInteger();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        IntArray wrapped = wrapOwn(releases, released);
        HostEvent go = device.newHostEvent();
        Device.suspendingSync(() -> {
            queue.waitFor(go);
            SharingContractKernels.increment(queue, FOUR, wrapped);
        });
        wrapped.close();
        wrapped.close();
        assertPending(released);
        go.signal();
        released.join();
        device.close();
        assertEquals(1, releases.get());
    }

    @Test
    void theReleaseRunsWhenTheArrayIsCollectedOrTheDeviceCloses() throws InterruptedException {
        AtomicInteger releases = new AtomicInteger();
        IntArray kept = wrapOwn(releases, new CompletableFuture<>());
        CompletableFuture<Boolean> dropped = new CompletableFuture<>();
        wrapOwn(releases, dropped);
        while (!dropped.isDone()) {
            System.gc();
            Thread.sleep(5);
        }
        kept.fill(1);
        assertEquals(1, releases.get());
        device.close();
        assertEquals(2, releases.get());
    }

    @Test
    void aReleaseThatFailsByCallingWeftStopsNoOther() {
        long address = allocate(16);
        AtomicInteger releases = new AtomicInteger();
        IntArray.wrap(device, address, 4, () -> {
                    free(address);
                    releases.incrementAndGet();
                    device.close();
                    releases.set(-100);
                })
                .close();
        wrapOwn(releases, new CompletableFuture<>()).close();
        device.close();
        assertEquals(2, releases.get());
    }

    @Test
    void onlyAlignedMemoryThatTheDeviceHasIsWrapped() {
        long address = allocate(64);
        long host = allocateOnHost(64);
        assertNotWrapped("null", 0, 1);
        assertNotWrapped("multiple of 16", address + 4, 1);
        assertNotWrapped("at least one", address, -1);
        assertNotWrapped("limit for one array", address, Long.MAX_VALUE / 2);
        assertNotWrapped("ends after 48 bytes", address + 16, 13);
        assertNotWrapped("host's memory", host, 1);
        assertNotWrapped("not allocated", 4096, 1);
        IntArray.wrap(device, address + 16, 12).close();
        freeOnHost(host);
        free(address);
    }

    @Test
    void noByteIsInTwoArrays() throws IOException {
        long address = allocate(96);
        IntArray middle = IntArray.wrap(device, address + 32, 8);
        assertNotWrapped("another array wraps", address, 9);
        assertNotWrapped("another array wraps", address + 48, 1);
        IntArray.wrap(device, address, 8).close();
        IntArray.wrap(device, address + 64, 8).close();
        middle.close();
        free(address);

        IntArray own = IntArray.allocate(device, 8);
        long inside = own.nativeAddress() + 16;
        assertNotWrapped("Weft allocated it", inside, 1);
        try (Device again = open()) {
            assertRefused(IllegalArgumentException.class, "Weft allocated it", () -> IntArray.wrap(again, inside, 1));
        }
        own.close();
        assertNotWrapped("Weft allocated it", inside, 1);
    }
}
