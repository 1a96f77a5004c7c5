package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LaunchGraph;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weft as one of the libraries that use a process's CUDA contexts. */
@Tag("cuda")
class ContextsTest {
    @TempDir
    Path folder;

    @Kernel
    static void gather(WorkItem it, IntArray from, LongArray x) {
        x.set(it.index(), x.get(from.get(it.index())) + 1);
    }

    /** Uses a handle of every kind, and some of them behind a gate. */
    private static void work(Device device) {
        IntArray from = IntArray.of(device, new int[] {0, 1});
        LongArray x = LongArray.allocate(device, 2);
        CommandQueue other = device.newQueue();
        HostEvent go = device.newHostEvent();
        other.waitFor(go);
        ContextsTestKernels.gather(other, Range.of(2), from, x);
        x.fill(1L << 40);
        try (LaunchGraph graph =
                LaunchGraph.record(device, queue -> ContextsTestKernels.gather(queue, Range.of(2), from, x))) {
            other.replay(graph);
            go.signal();
            assertArrayEquals(new long[] {(1L << 40) + 1, (1L << 40) + 1}, x.toArray());
        }
    }

    @Test
    void closingGivesEverythingBackThoughAnotherLibraryKeepsTheContext() throws IOException {
        TestDriver driver = new TestDriver(folder);
        driver.ask("cuDevicePrimaryCtxRetain", 0);
        try (Device device = driver.open()) {
            work(device);
            assertTrue(driver.call("weft_live_handles", 0, 0) > 0);
        }
        assertEquals(0, driver.call("weft_live_handles", 0, 0));
    }

    @Test
    void aThreadKeepsItsOwnContextWhileItUsesAnotherGpu() throws IOException {
        TestDriver driver = new TestDriver(folder, "WEFT_CUDA_DEVICES", "2");
        long own = driver.ask("cuDevicePrimaryCtxRetain", 0);
        assertEquals(0, driver.call("cuCtxSetCurrent", own, 0));
        try (Device second = Device.open("cuda:1", driver.options)) {
            work(second);
        }
        assertEquals(own, driver.ask("cuCtxGetCurrent", 0));
    }

    @Test
    void anotherGpusMemoryIsRefusedAndItsContextIsPutBack() throws IOException {
        TestDriver driver = new TestDriver(folder, "WEFT_CUDA_DEVICES", "2");
        long other = driver.ask("cuDevicePrimaryCtxRetain", 1);
        assertEquals(0, driver.call("cuCtxSetCurrent", other, 0));
        long address = driver.ask("cuMemAlloc_v2", 16);
        AtomicBoolean isReleased = new AtomicBoolean();
        try (Device device = driver.open()) {
            String refusal = assertThrows(
                            IllegalArgumentException.class,
                            () -> IntArray.wrap(device, address, 4, () -> isReleased.set(true)))
                    .getMessage();
            assertTrue(refusal.contains("another device, cuda:1"), refusal);
            device.defaultQueue()
                    .enqueueNative(
                            List.of(),
                            List.of(),
                            lent -> assertEquals(lent.context(), driver.ask("cuCtxGetCurrent", 0)));
            assertEquals(other, driver.ask("cuCtxGetCurrent", 0));
        }
        assertFalse(isReleased.get());
    }

    /** The kernel and the fill. Anything but PTX would pass by the driver's cache, or lose the lines. */
    @Test
    void theDriverIsGivenPtxAndAskedToKeepItsLines() throws IOException {
        TestDriver driver = new TestDriver(folder);
        try (Device device = driver.open()) {
            work(device);
        }
        assertEquals(2, driver.call("weft_assemblies_with_lines", 0, 0));
    }
}
