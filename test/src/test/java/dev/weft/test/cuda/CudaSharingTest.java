package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.test.runtime.SharingContract;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("cuda")
class CudaSharingTest extends SharingContract {
    private static TestDriver driver;

    @BeforeAll
    static void loadDriver(@TempDir Path folder) throws IOException {
        driver = new TestDriver(folder, "WEFT_CUDA_DEVICES", "2");
    }

    @Override
    protected Device open() {
        return driver.open();
    }

    private static long allocateIn(long context, String function, long bytes) {
        driver.succeed("cuCtxSetCurrent", context, 0, 0, 0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(ValueLayout.JAVA_LONG);
            driver.succeed(function, address.address(), bytes, 0, 0);
            return address.get(ValueLayout.JAVA_LONG, 0);
        }
    }

    @Override
    protected long allocate(long bytes) {
        return allocateIn(context, "cuMemAlloc_v2", bytes);
    }

    @Override
    protected long allocateOnHost(long bytes) {
        return allocateIn(context, "cuMemHostAlloc", bytes);
    }

    /** In a release action, this relies on Weft for the context. */
    @Override
    protected void free(long address) {
        driver.succeed("cuMemFree_v2", address, 0, 0, 0);
    }

    @Override
    protected void freeOnHost(long address) {
        driver.succeed("cuMemFreeHost", address, 0, 0, 0);
    }

    @Override
    protected void enqueueCopy(long queue, long source, long target, long bytes) {
        driver.succeed("cuMemcpyAsync", target, source, bytes, queue);
    }

    @Test
    void anotherGpusMemoryIsRefusedAndItsContextIsPutBack() {
        long other = driver.ask("cuDevicePrimaryCtxRetain", 1);
        long address = allocateIn(other, "cuMemAlloc_v2", 16);
        assertNotWrapped("another device, cuda:1", address, 4);
        queue.enqueueNative(List.of(), List.of(), _ -> assertEquals(context, driver.ask("cuCtxGetCurrent", 0)));
        assertEquals(other, driver.ask("cuCtxGetCurrent", 0));
        free(address);
    }

    @Test
    void aVirtualThreadKeepsItsCarrierAndSoTheContextThoughTheBodyBlocks() {
        RuntimeException failure = new RuntimeException("no plan");
        Runnable blocking = () -> queue.enqueueNative(List.of(), List.of(), _ -> {
            int carrier = TestDriver.nativeThread();
            for (int nap = 0; nap < 50; nap++) {
                Thread.startVirtualThread(Thread::yield);
                LockSupport.parkNanos(100_000);
                assertEquals(carrier, TestDriver.nativeThread());
                assertEquals(context, driver.ask("cuCtxGetCurrent", 0));
            }
            throw failure;
        });
        CompletableFuture<Void> ended = CompletableFuture.runAsync(blocking, Thread::startVirtualThread);
        assertSame(failure, assertThrows(RuntimeException.class, ended::join).getCause());
    }
}
