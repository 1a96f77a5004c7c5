package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static dev.weft.backend.cuda.Constants.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.Program;
import dev.weft.backend.common.abi.CallingConvention;
import dev.weft.backend.common.abi.KernelAbi;
import dev.weft.backend.common.report.FaultRecords;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.common.report.PrintBuffer;
import dev.weft.internal.driver.Downcall;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A built kernel of Weft's own. {@code docs/formats.md} says what its PTX expects. Launches are not thread-safe. */
final class CudaProgram implements Program {
    static final String TARGET = "ptx";

    /** The most that PTX may declare with a size. */
    private static final int STATIC_BYTES = 48 * 1024;

    /** The words of the last parameter: the first group and the count of groups, on each axis, and the echo's address. */
    private static final int GRID_ORIGIN = 0;

    private static final int GRID_COUNT = 3;
    private static final int GRID_ECHO = 6;

    private final CudaFunction function;
    private final CallingConvention convention;
    private final MemorySegment grid;
    private final boolean checks;
    private final int maxGroupSize;
    private final long declaredBytes;

    /** The indices of the local arrays whose length is fixed. */
    private final int[] fixedArrays;

    /** Of the dynamic shared memory, as the launch's local arrays are placed. */
    private long dynamicBytes;

    CudaProgram(Context context, ModuleBuilder modules, CompiledKernel kernel, int rank) {
        KernelFacts facts = kernel.facts();
        KernelAbi abi = KernelAbi.of(kernel);
        String ptx = new String(kernel.code(TARGET), US_ASCII)
                .replace("/*WEFT_RANK*/3", Integer.toString(rank))
                .replace("/*WEFT_QUICK_ARITHMETIC*/0", context.device.hasQuickArithmetic() ? "1" : "0");
        int last = abi.packedArguments().size();
        function = new CudaFunction(
                context, modules.build(facts.name(), ptx.getBytes(US_ASCII)), kernel.entryPoint(TARGET), last + 1);
        grid = function.argument(last, (GRID_ECHO + 1L) * Long.BYTES);
        convention = new CallingConvention(
                facts,
                new CallingConvention.Choices(abi, true, true),
                this::setArgument,
                (_, buffer, offset, _) -> buffer + offset);
        checks = !facts.faultSites().isEmpty();
        fixedArrays = IntStream.range(0, facts.localArrays().size())
                .filter(array -> !facts.localArrays().get(array).sizedAtLaunch())
                .toArray();
        try {
            maxGroupSize = function.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
            declaredBytes = function.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
            if (!facts.localArrays().isEmpty()) {
                function.allowSharedBytes(context.device.facts().localMemoryBytes() - declaredBytes);
            }
        } catch (RuntimeException e) {
            function.close();
            throw e;
        }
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

    /** A local array is passed as its offset. */
    private void setArgument(int index, long bytes, long address) {
        if (address == 0) {
            function.argument(index, Long.BYTES).set(JAVA_LONG, 0, dynamicBytes);
            dynamicBytes += bytes;
        } else {
            MemorySegment.copy(Downcall.Memory.ALL, address, function.argument(index, bytes), 0, bytes);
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
        dynamicBytes = leadingBytes(launch);
        convention.setArguments(launch, faults, prints);
        if (checks) {
            setWord(GRID_ECHO, faults instanceof FaultSlots slots ? slots.echoAddress() : faults.address());
        }
        long countX = launch.groupCount(0);
        long countY = launch.groupCount(1);
        long countZ = launch.groupCount(2);
        setWord(GRID_COUNT, countX);
        setWord(GRID_COUNT + 1, countY);
        setWord(GRID_COUNT + 2, countZ);
        for (long z = 0; z < countZ; z += Commands.MOST_BLOCKS_ALONG_Y_OR_Z) {
            for (long y = 0; y < countY; y += Commands.MOST_BLOCKS_ALONG_Y_OR_Z) {
                for (long x = 0; x < countX; x += Commands.MOST_BLOCKS_ALONG_X) {
                    setWord(GRID_ORIGIN, x);
                    setWord(GRID_ORIGIN + 1, y);
                    setWord(GRID_ORIGIN + 2, z);
                    commands.launch(
                            function,
                            (int) Math.min(countX - x, Commands.MOST_BLOCKS_ALONG_X),
                            (int) Math.min(countY - y, Commands.MOST_BLOCKS_ALONG_Y_OR_Z),
                            (int) Math.min(countZ - z, Commands.MOST_BLOCKS_ALONG_Y_OR_Z),
                            convention.groupSize(launch, 0),
                            convention.groupSize(launch, 1),
                            convention.groupSize(launch, 2),
                            (int) dynamicBytes);
                }
            }
        }
    }

    private void setWord(int index, long word) {
        grid.setAtIndex(JAVA_LONG, index, word);
    }

    @Override
    public void close() {
        function.close();
    }
}
