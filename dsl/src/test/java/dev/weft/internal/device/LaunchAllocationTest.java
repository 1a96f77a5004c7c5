package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription.Fault;
import dev.weft.spi.KernelDescription.Use;
import dev.weft.spi.Launch;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchAllocationTest extends OnFakeDevice {
    private static final int LAUNCHES = 4096;
    private static final List<Range> RANGES = IntStream.range(0, 10)
            .mapToObj(n -> n % 2 == 0 ? Range.of(1000 + n) : Range.of(30, 40 + n))
            .toList();
    private static final List<KernelCode> KERNELS =
            Stream.generate(LaunchAllocationTest::withScalar).limit(10).toList();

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
            Launch launch = Launch.begin(KERNELS.get(turn % 10), queue, RANGES.get(turn / 10 % 10));
            launch.scalar(turn);
            launch.array(in);
            launch.array(out);
            launch.submit(null);
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    /** Planning allocates, so this also shows that ten kernels, each over ten ranges, are planned only once. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLaunchAllocatesNoObjectEvenIfItsKernelRangeAndScalarsVary(boolean varies) {
        driver.body = null;
        IntArray in = cell(1);
        IntArray out = cell(2);
        driver.reusesMarkers = true;
        // The JVM allocates on this thread as it links and compiles, but a fence would show in every round.
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 20 && least > 0; round++) {
            least = Math.min(least, bytesForLaunches(in, out, varies));
        }
        assertEquals(0, least);
    }
}
