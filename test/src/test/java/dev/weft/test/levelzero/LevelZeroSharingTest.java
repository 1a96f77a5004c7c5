package dev.weft.test.levelzero;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.Device;
import dev.weft.DevicePolicy;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.test.runtime.SharingContract;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Profile.TAG)
class LevelZeroSharingTest extends SharingContract {
    private static final int DEVICE_MEM_ALLOC_DESC = 0x15;
    private static final int HOST_MEM_ALLOC_DESC = 0x16;

    @Override
    protected Device open() {
        return Profile.PLAIN.open();
    }

    @SuppressWarnings("restricted")
    private static void call(String function, long... arguments) {
        Object result;
        try {
            result = Linker.nativeLinker()
                    .downcallHandle(
                            SymbolLookup.libraryLookup("libze_loader.so.1", Arena.global())
                                    .findOrThrow(function),
                            FunctionDescriptor.of(
                                    JAVA_INT,
                                    Collections.nCopies(arguments.length, JAVA_LONG)
                                            .toArray(MemoryLayout[]::new)))
                    .invokeWithArguments(LongStream.of(arguments).boxed().toList());
        } catch (Throwable failure) {
            throw new AssertionError(function, failure);
        }
        assertEquals(0, result, function);
    }

    private long allocate(long bytes, boolean onHost) {
        try (Arena arena = Arena.ofConfined()) {
            long description = arena.allocateFrom(JAVA_LONG, onHost ? HOST_MEM_ALLOC_DESC : DEVICE_MEM_ALLOC_DESC, 0, 0)
                    .address();
            MemorySegment out = arena.allocate(JAVA_LONG);
            if (onHost) {
                call("zeMemAllocHost", context, description, bytes, 64, out.address());
            } else {
                call("zeMemAllocDevice", context, description, bytes, 64, deviceHandle, out.address());
            }
            return out.get(JAVA_LONG, 0);
        }
    }

    @Override
    protected long allocate(long bytes) {
        return allocate(bytes, false);
    }

    @Override
    protected long allocateOnHost(long bytes) {
        return allocate(bytes, true);
    }

    @Override
    protected void free(long address) {
        call("zeMemFree", context, address);
    }

    @Override
    protected void freeOnHost(long address) {
        free(address);
    }

    @Override
    protected void enqueueCopy(long queue, long source, long target, long bytes) {
        call("zeContextMakeMemoryResident", context, deviceHandle, target, bytes);
        call("zeCommandListAppendMemoryCopy", queue, target, source, bytes, 0, 0, 0);
    }

    private void reopen(Device other) {
        device.close();
        use(other);
    }

    @Test
    void anIntegratedGpuSharesToo() {
        reopen(Profile.INTEGRATED.open());
        assertOrdered();
        assertReleasedAfterWork();
    }

    @Test
    void nativeWorkIsASubmissionOfItsOwnUnderThatPolicy() {
        reopen(Profile.LTS_LOSING_TAILS.open(Profile.LTS_ON.with(DevicePolicy.SYNC_EACH_SUBMISSION, true)));
        assertOrdered();
    }

    @Test
    void underTheLtsPolicyAReleaseWaitsForUnrelatedWorkToo() throws InterruptedException {
        reopen(Profile.LTS_BANNING_ANY_FREE.open(Profile.LTS_ON));
        long address = allocate(16);
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        IntArray wrapped = IntArray.wrap(device, address, 4, () -> {
            free(address);
            released.complete(true);
        });
        IntArray counts = IntArray.allocate(device, 2);
        HostEvent go = device.newHostEvent();
        queue.waitFor(go);
        CountingKernels.increment(queue, Range.of(2), counts);
        wrapped.close();
        Thread.sleep(50);
        assertFalse(released.isDone());
        go.signal();
        released.join();
        assertEquals(1, counts.get(0));
    }

    @Test
    void memoryOfAnotherContextIsRefused() {
        long address = allocate(16);
        try (Device other = open()) {
            assertRefused(
                    IllegalArgumentException.class, "this device's context", () -> IntArray.wrap(other, address, 4));
        }
        free(address);
    }
}
