package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription.Fault;
import dev.weft.spi.KernelDescription.Use;
import dev.weft.spi.Launch;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchAllocationTest extends OnFakeDevice {
    private static final int LAUNCHES = 4096;
    private static final List<Range> RANGES = List.of(Range.of(1000), Range.of(30, 40));
    private static final List<KernelCode> KERNELS = List.of(withScalar(), withScalar());

    private static KernelCode withScalar() {
        return new FakeKernel(kernel -> {
            kernel.scalar("n", 4);
            kernel.array("in", 0, Use.READ);
            kernel.array("out", 0, Use.WRITE);
            kernel.fault(Fault.INDEX, "out", "Foo.java", 12);
        });
    }

    private long bytesForLaunches(IntArray in, IntArray out, boolean varies) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int count = 0; count < LAUNCHES; count++) {
            int turn = varies ? count : 0;
            Launch launch = Launch.begin(KERNELS.get(turn / 4 % 2), queue, RANGES.get(turn / 2 % 2));
            launch.scalar(turn);
            launch.array(in);
            launch.array(out);
            launch.submit(null);
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    /** The smallest object has 16 bytes. What remains is a fence for every 512 launches. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLaunchAllocatesNoObjectEvenIfItsKernelRangeAndScalarsVary(boolean varies) {
        driver.body = null;
        IntArray in = cell(1);
        IntArray out = cell(2);
        bytesForLaunches(in, out, varies);
        long bytes = bytesForLaunches(in, out, varies);
        assertTrue(bytes < 2 * LAUNCHES, () -> bytes + " bytes");
    }
}
