package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
import static dev.weft.backend.cuda.Constants.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static dev.weft.backend.cuda.Constants.CU_FUNC_ATTRIBUTE_NUM_REGS;
import static dev.weft.backend.cuda.Constants.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;

import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.Program;
import dev.weft.backend.common.abi.CallingConvention;
import dev.weft.backend.common.abi.CallingConvention.Choices;
import dev.weft.backend.common.report.FaultRecords;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.common.report.PrintBuffer;
import dev.weft.backend.common.system.NativeWords;
import dev.weft.internal.kernel.TileFacts;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A built kernel. Launches are not thread-safe. */
final class CudaProgram implements Program {
    /** The most that PTX may declare with a size. */
    private static final int STATIC_BYTES = 48 * 1024;

    /** The last parameter has the first group and the count of groups, on each axis, and a word for the dialect. */
    static final int GRID_WORDS = 7;

    static final int GRID_ORIGIN = 0;
    static final int GRID_COUNT = 3;
    static final int GRID_LAST = 6;

    /** What a kernel's code expects of a launch. */
    enum Dialect {
        /** As {@code docs/formats.md} says. The last word is the echo's address. */
        WEFT,
        /** As {@link OpenClPtx} leaves it. The last word is the rank. */
        OPENCL,
        /** Only what its author declared, so it cannot be launched in parts. Its one local array is no parameter. */
        CUDA
    }

    /**
     * A kernel's function. Its local arrays start at multiples of {@code localAlignment}.
     *
     * @param paired the same kernel for clusters of two groups along y, if it gains by them
     */
    record Entry(
            long module,
            String name,
            Dialect dialect,
            int localAlignment,
            List<TileFacts.TensorMap> tensorMaps,
            @Nullable CudaProgram paired) {
        Entry(long module, String name, Dialect dialect) {
            this(module, name, dialect, 1, List.of(), null);
        }
    }

    private final Dialect dialect;
    private final int localAlignment;
    private final CudaFunction function;
    private final CallingConvention convention;
    private final NativeWords grid = new NativeWords(GRID_WORDS);
    private final @Nullable TensorMaps tensorMaps;
    private final @Nullable CudaProgram paired;
    private final boolean echoes;
    private final int maxGroupSize;
    private final long declaredBytes;

    /** The indices of the local arrays whose length is fixed. */
    private final int[] fixedArrays;

    /** Of the dynamic shared memory, as the launch's local arrays are placed. */
    private long dynamicBytes;

    CudaProgram(Context context, KernelFacts facts, Entry entry, Choices choices) {
        dialect = entry.dialect();
        localAlignment = entry.localAlignment();
        paired = entry.paired();
        int last = (choices.isPacked()
                        ? choices.abi().packedArguments()
                        : choices.abi().arguments())
                .size();
        tensorMaps = entry.tensorMaps().isEmpty() ? null : new TensorMaps(context, entry.tensorMaps());
        function = new CudaFunction(context, entry.module(), entry.name(), last + 2);
        function.point(last, grid.address());
        function.point(last + 1, tensorMaps == null ? 0 : tensorMaps.address());
        convention =
                new CallingConvention(facts, choices, this::setArgument, (_, buffer, offset, _) -> buffer + offset);
        echoes = choices.echoesFaults() && !facts.faultSites().isEmpty();
        fixedArrays = IntStream.range(0, facts.localArrays().size())
                .filter(array -> dialect == Dialect.WEFT
                        && !facts.localArrays().get(array).sizedAtLaunch())
                .toArray();
        maxGroupSize = function.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        declaredBytes = function.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
        if (!facts.localArrays().isEmpty()) {
            function.allowSharedBytes(context.device.facts().localMemoryBytes() - declaredBytes);
        }
    }

    @Override
    public long maxGroupCount(int axis) {
        return switch (dialect) {
            case WEFT -> Long.MAX_VALUE;
            case OPENCL -> Integer.MAX_VALUE;
            case CUDA -> axis == 0 ? Commands.MOST_BLOCKS_ALONG_X : Commands.MOST_BLOCKS_ALONG_Y_OR_Z;
        };
    }

    @Override
    public int maxGroupSize() {
        return maxGroupSize;
    }

    @Override
    public int subGroupSize(int groupSize) {
        return PhysicalDevice.WARP;
    }

    @Override
    public long staticLocalBytes() {
        return declaredBytes;
    }

    @Override
    public OptionalInt registers() {
        return OptionalInt.of(function.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS));
    }

    @Override
    public OptionalLong privateBytes() {
        return OptionalLong.of(function.attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES));
    }

    /** A local array is passed as its offset. */
    private void setArgument(int index, long bytes, long address) {
        if (address == 0) {
            dynamicBytes = Math.ceilDiv(dynamicBytes, localAlignment) * localAlignment;
            function.set(index, dynamicBytes);
            dynamicBytes += bytes;
        } else {
            function.point(index, address);
        }
    }

    /** Arrays of fixed length that were too large to declare come first in the dynamic memory. */
    private long leadingBytes(Dispatch launch) {
        long bytes = 0;
        for (int array : fixedArrays) {
            bytes += launch.kernel().facts().localArrays().get(array).bytes(launch.localLength(array));
        }
        return bytes > STATIC_BYTES ? bytes : 0;
    }

    /**
     * A range with more groups than a grid may have is launched in parts, in the order of its groups along each axis.
     *
     * @param prints null in a graph. Its faults are fetched together, so a kernel's echo goes to the record itself
     */
    void enqueue(Commands commands, Dispatch launch, FaultRecords faults, @Nullable PrintBuffer prints) {
        if (paired != null
                && launch.groupCount(1) % 2 == 0
                && launch.groupCount(1) <= Commands.MOST_BLOCKS_ALONG_Y_OR_Z) {
            paired.enqueue(commands, launch, faults, prints);
            return;
        }
        dynamicBytes = leadingBytes(launch);
        convention.setArguments(launch, faults, prints);
        if (tensorMaps != null) {
            tensorMaps.update(launch);
        }
        if (echoes) {
            grid.set(GRID_LAST, faults instanceof FaultSlots slots ? slots.echoAddress() : faults.address());
        } else if (dialect == Dialect.OPENCL) {
            grid.set(GRID_LAST, launch.rank());
        } else if (dialect == Dialect.CUDA) {
            // Not rounded up, since the kernel can ask for it.
            dynamicBytes = launch.localLength(0);
        }
        long countX = launch.groupCount(0);
        long countY = launch.groupCount(1);
        long countZ = launch.groupCount(2);
        grid.set(GRID_COUNT, countX);
        grid.set(GRID_COUNT + 1, countY);
        grid.set(GRID_COUNT + 2, countZ);
        if (countX <= Commands.MOST_BLOCKS_ALONG_X && Math.max(countY, countZ) <= Commands.MOST_BLOCKS_ALONG_Y_OR_Z) {
            enqueuePart(commands, launch, 0, 0, 0);
            return;
        }
        for (long z = 0; z < countZ; z += Commands.MOST_BLOCKS_ALONG_Y_OR_Z) {
            for (long y = 0; y < countY; y += Commands.MOST_BLOCKS_ALONG_Y_OR_Z) {
                for (long x = 0; x < countX; x += Commands.MOST_BLOCKS_ALONG_X) {
                    enqueuePart(commands, launch, x, y, z);
                }
            }
        }
    }

    /** As many groups as a grid may have, from this one on. */
    private void enqueuePart(Commands commands, Dispatch launch, long x, long y, long z) {
        grid.set(GRID_ORIGIN, x);
        grid.set(GRID_ORIGIN + 1, y);
        grid.set(GRID_ORIGIN + 2, z);
        commands.launch(
                function,
                (int) Math.min(launch.groupCount(0) - x, Commands.MOST_BLOCKS_ALONG_X),
                (int) Math.min(launch.groupCount(1) - y, Commands.MOST_BLOCKS_ALONG_Y_OR_Z),
                (int) Math.min(launch.groupCount(2) - z, Commands.MOST_BLOCKS_ALONG_Y_OR_Z),
                convention.groupSize(launch, 0),
                convention.groupSize(launch, 1),
                convention.groupSize(launch, 2),
                (int) dynamicBytes);
    }
}
