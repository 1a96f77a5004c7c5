package dev.weft.backend.cpu.host;

import dev.weft.Fp64;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.support.DeviceFacts;
import dev.weft.backend.support.Languages;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** What the two devices share: all but how they run a kernel. */
public abstract class HostDevice implements DriverDevice {
    static final int MAX_GROUP_SIZE = 1024;

    private static final List<Integer> SUB_GROUP_SIZES = List.of(1, 2, 4, 8, 16, 32, 64);
    private static final int USUAL_SUB_GROUP_SIZE = 32;

    /** More than any GPU has, so that a kernel written for one can be debugged here. */
    private static final long LOCAL_MEMORY_BYTES = 256 << 10;

    public static DeviceFacts facts(String id, String name, int computeUnits) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        return new DeviceFacts(
                id,
                name,
                "Java ".concat(System.getProperty("java.runtime.version")) /* The first + costs milliseconds. */,
                DeviceFacts.Kind.CPU,
                Fp64.NATIVE,
                /* hasExactFloats= */ true,
                /* hasInt64Atomics= */ true,
                /* guaranteesProgress= */ true,
                SUB_GROUP_SIZES,
                computeUnits,
                MAX_GROUP_SIZE,
                List.of(MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE),
                LOCAL_MEMORY_BYTES,
                heapBytes,
                Math.min(heapBytes, (long) HeapBuffer.MAX_LENGTH * Long.BYTES),
                /* hasNativeBFloat16= */ false,
                Languages.NONE,
                Set.of());
    }

    protected abstract HostProgram newProgram(int subGroupSize);

    @Override
    public final HostProgram build(CompiledKernel kernel, int rank, OptionalInt subGroupSize) {
        if (!callsMethod()) {
            kernel.require(CompiledKernel.JAVA);
        }
        return newProgram(subGroupSize.orElse(USUAL_SUB_GROUP_SIZE));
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
