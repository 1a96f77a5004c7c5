package dev.weft.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LaunchGraph;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Launches of small kernels, through Weft and through {@link RawCuda}, which is given Weft's own PTX and the same arguments.
 * Three arrays take turns as the output, so a launch that is lost or out of order spoils the result.
 */
final class CudaLaunchCost implements AutoCloseable {
    static final int KERNELS = 10;

    /** A multiple of the numbers of kernels and of arrays, so that a replay goes on where the last left off. */
    private static final int GRAPH_NODES = 120;

    private static final int LENGTH = 256;
    private static final int[] START = IntStream.range(1, LENGTH + 1).toArray();

    private final Device device;
    private final RawCuda raw;
    private final int launches;
    private final Range[] ranges = new Range[KERNELS];
    private final IntArray[] arrays = new IntArray[3];
    private final long[] buffers = new long[3];
    private final RawCuda.Function[] functions = new RawCuda.Function[KERNELS];

    /** The number of launches is rounded up to whole graphs. */
    CudaLaunchCost(Device device, int launches) {
        this.device = device;
        this.launches = Math.ceilDiv(launches, GRAPH_NODES) * GRAPH_NODES;
        raw = new RawCuda(device.info());
        Arrays.setAll(ranges, kernel -> Range.of(items(kernel)).groupSize(RawCuda.BLOCK));
        Arrays.setAll(arrays, _ -> IntArray.allocate(device, LENGTH));
        Arrays.setAll(buffers, _ -> raw.allocate(LENGTH));
        Arrays.setAll(
                functions, kernel -> raw.load(CudaLaunchCost.class, "step" + kernel, kernel, items(kernel), LENGTH));
    }

    private static int items(int kernel) {
        return LENGTH - 16 * kernel;
    }

    private static void step(WorkItem it, int constant, IntArray a, IntArray b, IntArray sum) {
        long i = it.index();
        sum.set(i, a.get(i) + b.get(i) + constant);
    }

    @Kernel
    static void step0(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 0, a, b, sum);
    }

    @Kernel
    static void step1(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 1, a, b, sum);
    }

    @Kernel
    static void step2(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 2, a, b, sum);
    }

    @Kernel
    static void step3(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 3, a, b, sum);
    }

    @Kernel
    static void step4(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 4, a, b, sum);
    }

    @Kernel
    static void step5(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 5, a, b, sum);
    }

    @Kernel
    static void step6(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 6, a, b, sum);
    }

    @Kernel
    static void step7(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 7, a, b, sum);
    }

    @Kernel
    static void step8(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 8, a, b, sum);
    }

    @Kernel
    static void step9(WorkItem it, IntArray a, IntArray b, IntArray sum) {
        step(it, 9, a, b, sum);
    }

    private void launch(CommandQueue queue, int n, int kernels) {
        Range range = ranges[n % kernels];
        IntArray a = arrays[n % 3];
        IntArray b = arrays[(n + 1) % 3];
        IntArray sum = arrays[(n + 2) % 3];
        switch (n % kernels) {
            case 0 -> CudaLaunchCostKernels.step0(queue, range, a, b, sum);
            case 1 -> CudaLaunchCostKernels.step1(queue, range, a, b, sum);
            case 2 -> CudaLaunchCostKernels.step2(queue, range, a, b, sum);
            case 3 -> CudaLaunchCostKernels.step3(queue, range, a, b, sum);
            case 4 -> CudaLaunchCostKernels.step4(queue, range, a, b, sum);
            case 5 -> CudaLaunchCostKernels.step5(queue, range, a, b, sum);
            case 6 -> CudaLaunchCostKernels.step6(queue, range, a, b, sum);
            case 7 -> CudaLaunchCostKernels.step7(queue, range, a, b, sum);
            case 8 -> CudaLaunchCostKernels.step8(queue, range, a, b, sum);
            default -> CudaLaunchCostKernels.step9(queue, range, a, b, sum);
        }
    }

    private RawCuda.Function withArguments(int n, int kernels) {
        return functions[n % kernels].with(buffers[n % 3], buffers[(n + 1) % 3], buffers[(n + 2) % 3]);
    }

    private void launchAll(int kernels) {
        for (int n = 0; n < launches; n++) {
            launch(device.defaultQueue(), n, kernels);
        }
    }

    /** The seconds for one launch, when so many kernels and ranges take turns. */
    Duel launches(int kernels, int warmUpRounds, int rounds) {
        return duel(kernels, warmUpRounds, rounds, () -> launchAll(kernels), () -> {
            for (int n = 0; n < launches; n++) {
                raw.launch(withArguments(n, kernels));
            }
        });
    }

    /** The seconds for one kernel in a graph, in which each waits for the one before. */
    Duel replays(int warmUpRounds, int rounds) {
        long rawGraph = raw.chain(GRAPH_NODES, n -> withArguments(n, KERNELS));
        int replays = launches / GRAPH_NODES;
        try (LaunchGraph graph = LaunchGraph.record(
                device, queue -> IntStream.range(0, GRAPH_NODES).forEach(n -> launch(queue, n, KERNELS)))) {
            return duel(
                    KERNELS,
                    warmUpRounds,
                    rounds,
                    () -> IntStream.range(0, replays)
                            .forEach(_ -> device.defaultQueue().replay(graph)),
                    () -> IntStream.range(0, replays).forEach(_ -> raw.replay(rawGraph)));
        }
    }

    /** The heap that Weft takes on this thread for a launch, when all the kernels take turns. */
    double bytesPerLaunch() {
        launchAll(KERNELS); // An array that was last copied takes a few bytes, once, to note that the queue uses it.
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        launchAll(KERNELS);
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        device.synchronize();
        return (double) bytes / launches;
    }

    private Duel duel(int kernels, int warmUpRounds, int rounds, Runnable weftJob, Runnable rawJob) {
        int[] expected = inJava(kernels);
        int last = (launches + 1) % 3;
        return Duel.of(
                warmUpRounds,
                rounds,
                () -> {
                    Stream.of(arrays).forEach(array -> array.copyFrom(START));
                    return time(weftJob, device.defaultQueue()::synchronize, arrays[last]::toArray, expected);
                },
                () -> {
                    LongStream.of(buffers).forEach(buffer -> raw.write(buffer, START));
                    return time(rawJob, raw::synchronize, () -> raw.read(buffers[last], LENGTH), expected);
                });
    }

    private double time(Runnable job, Runnable finish, Supplier<int[]> result, int[] expected) {
        double seconds = Duel.seconds(() -> {
            job.run();
            finish.run();
        });
        Duel.requireRight(Arrays.equals(expected, result.get()), "Launching");
        return seconds / launches;
    }

    private int[] inJava(int kernels) {
        int[][] values = {START.clone(), START.clone(), START.clone()};
        for (int n = 0; n < launches; n++) {
            for (int i = 0; i < items(n % kernels); i++) {
                values[(n + 2) % 3][i] = values[n % 3][i] + values[(n + 1) % 3][i] + n % kernels;
            }
        }
        return values[(launches + 1) % 3];
    }

    @Override
    public void close() {
        raw.close();
    }
}
