package dev.weft.benchmarks;

import static dev.weft.benchmarks.RawOpenCl.check;
import static org.lwjgl.opencl.CL10.*;

import com.sun.management.ThreadMXBean;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.lwjgl.PointerBuffer;

/**
 * Launches of one small group. Three arrays take turns as the sum of the other two, so that every argument changes at
 * every launch, and a launch that is lost or out of order spoils the result.
 */
final class LaunchCost {
    static final String SOURCE = """
            __kernel void add(__global const int *a, __global const int *b, __global int *sum) {
                size_t i = get_global_id(0);
                sum[i] = (uint) a[i] + (uint) b[i];
            }
            """;

    private static final int ITEMS = 256;
    private static final Range RANGE = Range.of(ITEMS);
    private static final int[] START = IntStream.range(1, ITEMS + 1).toArray();

    private final Device device;
    private final RawOpenCl raw;
    private final int launches;
    private final IntArray[] arrays = new IntArray[3];
    private final long[] buffers = new long[3];
    private final long kernel;
    private final PointerBuffer items = PointerBuffer.allocateDirect(1).put(0, ITEMS);

    LaunchCost(Device device, RawOpenCl raw, int launches) {
        this.device = device;
        this.raw = raw;
        this.launches = launches;
        Arrays.setAll(arrays, _ -> IntArray.allocate(device, ITEMS));
        Arrays.setAll(buffers, _ -> raw.buffer(CL_MEM_READ_WRITE, (long) ITEMS * Integer.BYTES));
        kernel = raw.kernel(SOURCE, "add").kernel;
    }

    @Kernel
    static void add(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        long i = it.index();
        sum.set(i, a.get(i) + b.get(i));
    }

    /** The seconds for one launch, with a wait after each or only after the last. */
    Duel measure(int warmUpRounds, int rounds, boolean waitsForEach) {
        return Duel.of(warmUpRounds, rounds, () -> timeWeft(waitsForEach), () -> timeRaw(waitsForEach));
    }

    /** The heap that Weft takes on this thread for a launch that is not waited for. */
    double bytesPerLaunch() {
        launchWeft(false); // An array that was last copied takes a few bytes, once, to note that the queue uses it.
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        launchWeft(false);
        return (double) (threads.getCurrentThreadAllocatedBytes() - before) / launches;
    }

    private double timeWeft(boolean waitsForEach) {
        for (IntArray array : arrays) {
            array.copyFrom(START);
        }
        double seconds = Duel.seconds(() -> launchWeft(waitsForEach));
        requireLastSum(arrays[(launches + 1) % 3].toArray());
        return seconds / launches;
    }

    private void launchWeft(boolean waitsForEach) {
        for (int n = 0; n < launches; n++) {
            LaunchCostKernels.add(device, RANGE, arrays[n % 3], arrays[(n + 1) % 3], arrays[(n + 2) % 3]);
            if (waitsForEach) {
                device.defaultQueue().synchronize();
            }
        }
        device.defaultQueue().synchronize();
    }

    private double timeRaw(boolean waitsForEach) {
        for (long buffer : buffers) {
            check(clEnqueueWriteBuffer(raw.queue, buffer, true, 0, START, null, null));
        }
        double seconds = Duel.seconds(() -> launchRaw(waitsForEach));
        int[] sum = new int[ITEMS];
        check(clEnqueueReadBuffer(raw.queue, buffers[(launches + 1) % 3], true, 0, sum, null, null));
        requireLastSum(sum);
        return seconds / launches;
    }

    private void launchRaw(boolean waitsForEach) {
        for (int n = 0; n < launches; n++) {
            for (int argument = 0; argument < 3; argument++) {
                check(clSetKernelArg1p(kernel, argument, buffers[(n + argument) % 3]));
            }
            check(clEnqueueNDRangeKernel(raw.queue, kernel, 1, null, items, items, null, null));
            if (waitsForEach) {
                check(clFinish(raw.queue));
            }
        }
        check(clFinish(raw.queue));
    }

    private void requireLastSum(int[] actual) {
        int earlier = 1;
        int fibonacci = 1;
        for (int n = 0; n < launches; n++) {
            fibonacci += earlier;
            earlier = fibonacci - earlier;
        }
        int factor = fibonacci;
        Duel.requireRight(
                Arrays.equals(Arrays.stream(START).map(start -> start * factor).toArray(), actual), "Launching");
    }
}
