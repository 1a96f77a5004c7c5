package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.internal.driver.Downcall;
import dev.weft.test.runtime.SharingContract;
import java.lang.foreign.Linker;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** On the driver that the system finds: a GPU's, or the test driver. */
@Tag("device")
class CudaSharingTest extends SharingContract {
    private static DriverCalls driver;

    @BeforeAll
    static void loadDriver() {
        assumeTrue(
                System.getProperty("weft.test.devices", "cuda").matches("(?i)(.*[, ])?cuda(:0)?([, ].*)?")
                        && Device.list().stream().anyMatch(device -> device.id().equals("cuda:0")),
                "cuda:0 is not among the devices");
        driver = new DriverCalls(OS.WINDOWS.isCurrentOs() ? "nvcuda.dll" : "libcuda.so.1");
    }

    @Override
    protected Device open() {
        return Device.open("cuda:0");
    }

    @Override
    protected long allocate(long bytes) {
        driver.succeed("cuCtxSetCurrent", context, 0, 0, 0);
        return driver.ask("cuMemAlloc_v2", bytes);
    }

    @Override
    protected long allocateOnHost(long bytes) {
        driver.succeed("cuCtxSetCurrent", context, 0, 0, 0);
        return driver.ask("cuMemHostAlloc", bytes);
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

    private static int nativeThread() {
        return Downcall.call(Linker.nativeLinker().defaultLookup().findOrThrow("gettid"), 0, 0, 0);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aVirtualThreadKeepsItsCarrierAndSoTheContextThoughTheBodyBlocks() {
        RuntimeException failure = new RuntimeException("no plan");
        Runnable blocking = () -> queue.enqueueNative(List.of(), List.of(), _ -> {
            int carrier = nativeThread();
            for (int nap = 0; nap < 50; nap++) {
                Thread.startVirtualThread(Thread::yield);
                LockSupport.parkNanos(100_000);
                assertEquals(carrier, nativeThread());
                assertEquals(context, driver.ask("cuCtxGetCurrent", 0));
            }
            throw failure;
        });
        CompletableFuture<Void> ended = CompletableFuture.runAsync(blocking, Thread::startVirtualThread);
        assertSame(failure, assertThrows(RuntimeException.class, ended::join).getCause());
    }
}
