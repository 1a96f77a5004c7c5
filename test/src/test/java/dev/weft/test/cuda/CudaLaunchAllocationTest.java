package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.runtime.FreshJvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cuda")
class CudaLaunchAllocationTest {
    private static final int LAUNCHES = 4096;

    @Kernel
    static void add(WorkItem it, int step, IntArray x) {
        x.set(it.index(), x.get(it.index()) + step);
    }

    /** No shortcut can prove its index, so it has a fault record. */
    @Kernel
    static void gather(WorkItem it, IntArray from, IntArray x) {
        x.set(it.index(), from.get(from.get(it.index())));
    }

    /** Prints the least that a round allocates: the JVM does so too, on this thread, as it links and compiles. */
    static final class Loop {
        public static void main(String[] args) {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            Range[] ranges = IntStream.rangeClosed(1, 10)
                    .mapToObj(n -> Range.of(n).groupSize(16))
                    .toArray(Range[]::new);
            try (Device device = Device.open("cuda:0")) {
                IntArray from = IntArray.allocate(device, 10);
                IntArray x = IntArray.allocate(device, 10);
                long least = Long.MAX_VALUE;
                for (int round = 0; round < 30 && least > 0; round++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (int turn = 0; turn < LAUNCHES / 2; turn++) {
                        CudaLaunchAllocationTestKernels.add(device, ranges[turn % 10], turn, x);
                        CudaLaunchAllocationTestKernels.gather(device, ranges[turn % 10], from, x);
                    }
                    least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
                }
                System.out.print(least);
            }
        }
    }

    /** In a JVM of its own, where no other test has turned the profiler on. */
    @Test
    void launchesAndTheirFencesAllocateNothing() throws IOException, InterruptedException {
        TestDriver.require();
        assertEquals("0", FreshJvm.run(Loop.class, Map.of()));
    }
}
