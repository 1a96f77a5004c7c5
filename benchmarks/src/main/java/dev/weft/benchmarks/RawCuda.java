package dev.weft.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.DeviceInfo;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Launches Weft's PTX for kernels of three arrays, on one stream, with plain calls to CUDA's driver. One thread may use it. */
final class RawCuda implements AutoCloseable {
    static final int BLOCK = 256;
    private static final int NON_BLOCKING = 1;

    /** Takes the function's address, and four words. */
    @SuppressWarnings("restricted")
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final NativeLibrary driver = new NativeLibrary("libcuda.so.1");
    private final MemorySegment launch = driver.address("cuLaunchKernelEx");
    private final MemorySegment replay = driver.address("cuGraphLaunch");
    private final Arena arena = Arena.ofConfined();
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private final long stream;
    private final long faults;
    private final Runnable synchronize;

    /** A {@code CUlaunchConfig} for one block. */
    private final MemorySegment config;

    /** A kernel, with its arguments as {@code docs/formats.md} lays them out. */
    record Function(long handle, MemorySegment buffers, MemorySegment arguments) {
        Function with(long a, long b, long sum) {
            buffers.setAtIndex(JAVA_LONG, 0, a);
            buffers.setAtIndex(JAVA_LONG, 1, b);
            buffers.setAtIndex(JAVA_LONG, 2, sum);
            return this;
        }
    }

    RawCuda(DeviceInfo device) {
        int handle = (int) ask("cuDeviceGet", Integer.parseInt(device.id().substring("cuda:".length())));
        driver.call("cuCtxSetCurrent", ask("cuDevicePrimaryCtxRetain", handle));
        releases.push(driver.function("cuDevicePrimaryCtxRelease_v2", handle));
        stream = create("cuStreamCreate", "cuStreamDestroy_v2", NON_BLOCKING);
        synchronize = driver.function("cuStreamSynchronize", stream);
        config = arena.allocateFrom(JAVA_LONG, pair(1, 1), pair(1, BLOCK), pair(1, 1), 0, stream, 0, 0);
        faults = allocate(8);
        write(faults, new int[8]);
    }

    private static long pair(int first, int second) {
        return first | ((long) second << Integer.SIZE);
    }

    private long ask(String function, Object... arguments) {
        MemorySegment answer = arena.allocate(JAVA_LONG);
        driver.call(
                function, Stream.concat(Stream.of(answer), Stream.of(arguments)).toArray());
        return answer.get(JAVA_LONG, 0);
    }

    private long create(String function, String release, Object... arguments) {
        long handle = ask(function, arguments);
        releases.push(driver.function(release, handle));
        return handle;
    }

    long allocate(int ints) {
        return create("cuMemAlloc_v2", "cuMemFree_v2", (long) ints * Integer.BYTES);
    }

    void write(long buffer, int[] values) {
        MemorySegment source = arena.allocateFrom(JAVA_INT, values);
        driver.call("cuMemcpyHtoD_v2", buffer, source, source.byteSize());
        driver.call("cuCtxSynchronize");
    }

    int[] read(long buffer, int ints) {
        MemorySegment target = arena.allocate(JAVA_INT, ints);
        driver.call("cuMemcpyDtoH_v2", target, buffer, target.byteSize());
        return target.toArray(JAVA_INT);
    }

    /** Loads the tuned twin of a class's kernel, which is what Weft launches too, for a range that fits one block. */
    Function load(Class<?> owner, String name, int number, int items, int length) {
        String ptx = Resources.text("/META-INF/weft/" + owner.getName() + "/" + name + "_" + number + "_tuned.ptx")
                .replace("/*WEFT_RANK*/3", "1");
        long module = create("cuModuleLoadDataEx", "cuModuleUnload", arena.allocateFrom(ptx), 0, 0L, 0L);
        long handle =
                ask("cuModuleGetFunction", module, arena.allocateFrom("Weft_" + owner.getSimpleName() + "_" + name));
        MemorySegment buffers = arena.allocate(JAVA_LONG, 3);
        MemorySegment numbers =
                arena.allocateFrom(JAVA_LONG, items, 1, 1, BLOCK, 1, 1, 0, 0, faults, 0, length, 0, length, 0, length);
        MemorySegment grid = arena.allocateFrom(JAVA_LONG, 0, 0, 0, 1, 1, 1, faults);
        long first = buffers.address();
        return new Function(
                handle,
                buffers,
                arena.allocateFrom(
                        JAVA_LONG,
                        first,
                        first + Long.BYTES,
                        first + 2L * Long.BYTES,
                        numbers.address(),
                        grid.address()));
    }

    void launch(Function function) {
        call(launch, config.address(), function.handle, function.arguments.address());
    }

    /** Builds a graph of so many launches, each after the one before. */
    long chain(int nodes, IntFunction<Function> launches) {
        long graph = create("cuGraphCreate", "cuGraphDestroy", 0);
        MemorySegment last = arena.allocate(JAVA_LONG);
        for (int n = 0; n < nodes; n++) {
            Function function = launches.apply(n);
            MemorySegment node = arena.allocateFrom(
                    JAVA_LONG,
                    function.handle,
                    pair(1, 1),
                    pair(1, BLOCK),
                    pair(1, 1),
                    0,
                    function.arguments.address(),
                    0,
                    0,
                    0);
            last.set(
                    JAVA_LONG,
                    0,
                    ask("cuGraphAddKernelNode_v2", graph, n == 0 ? MemorySegment.NULL : last, n == 0 ? 0L : 1L, node));
        }
        return create("cuGraphInstantiateWithFlags", "cuGraphExecDestroy", graph, 0L);
    }

    void replay(long graph) {
        call(replay, graph, stream, 0);
    }

    private static void call(MemorySegment function, long a, long b, long c) {
        int status;
        try {
            status = (int) CALL.invokeExact(function, a, b, c, 0L);
        } catch (Throwable e) {
            throw new IllegalStateException("The driver could not be called", e);
        }
        if (status != 0) {
            throw new IllegalStateException("The driver returned error " + status);
        }
    }

    void synchronize() {
        synchronize.run();
    }

    @Override
    public void close() {
        releases.forEach(Runnable::run);
        arena.close();
    }
}
