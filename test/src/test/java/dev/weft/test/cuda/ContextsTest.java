package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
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
import dev.weft.test.runtime.FreshJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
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

    static final class CountsBuilds {
        public static void main(String[] args) throws IOException {
            TestDriver driver = new TestDriver(Path.of(System.getenv("WEFT_CACHE")));
            try (Device device = driver.open()) {
                work(device);
            }
            System.out.print(driver.call("weft_links", 0, 0));
        }
    }

    private int builds(String driverVersion) throws IOException, InterruptedException {
        return Integer.parseInt(FreshJvm.run(
                CountsBuilds.class,
                Map.of("WEFT_CACHE", folder.toString(), "WEFT_CUDA_DRIVER_VERSION", driverVersion)));
    }

    @Test
    void aLaterProcessTakesItsBinariesFromTheCacheUnlessTheDriverHasChanged() throws IOException, InterruptedException {
        TestDriver.require();
        int first = builds("13000");
        assertTrue(first > 0);
        assertEquals(0, builds("13000"));
        assertEquals(first, builds("13010"));
    }
}
