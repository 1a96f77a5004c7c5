package dev.weft.backend.cpu.host;

import dev.weft.DeviceInfo;
import dev.weft.Fp64;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.DeviceBuilder;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverQueue;
import java.util.List;
import java.util.OptionalInt;

/** What the two devices share: all but how they run a kernel. */
public abstract class HostDevice implements DriverDevice {
    static final int MAX_GROUP_SIZE = 1024;

    private static final List<Integer> SUB_GROUP_SIZES = List.of(1, 2, 4, 8, 16, 32, 64);
    private static final int USUAL_SUB_GROUP_SIZE = 32;

    /** More than any GPU has, so that a kernel written for one can be debugged here. */
    private static final long LOCAL_MEMORY_BYTES = 256 << 10;

    public static DeviceInfo facts(String id, String name, int computeUnits) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        // The first + of a process costs milliseconds.
        return new DeviceBuilder(id, name, "Java ".concat(System.getProperty("java.runtime.version")))
                .fp64(Fp64.NATIVE)
                .hasExactFloats(true)
                .hasInt64Atomics(true)
                .guaranteesProgress(true)
                .subGroupSizes(SUB_GROUP_SIZES)
                .computeUnits(computeUnits)
                .groupLimits(MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE)
                .memoryLimits(
                        heapBytes, Math.min(heapBytes, (long) HeapBuffer.MAX_LENGTH * Long.BYTES), LOCAL_MEMORY_BYTES)
                .build();
    }

    protected abstract HostProgram newProgram(CompiledKernel kernel, int subGroupSize);

    @Override
    public final HostProgram build(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        if (!callsMethod()) {
            kernel.require(CompiledKernel.JAVA);
        }
        return newProgram(kernel, subGroupSize.orElse(USUAL_SUB_GROUP_SIZE));
    }

    @Override
    public final Buffer allocate(BufferShape shape) {
        return new HeapBuffer(shape);
    }

    @Override
    public final DriverQueue newQueue() {
        // The user's own method must not see the state of whichever thread waits for it.
        return new HostQueue(/* waitersRunCommands= */ !callsMethod());
    }

    @Override
    public final void close() {}
}
