package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.*;

import dev.weft.DeviceException;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Dispatch;
import dev.weft.backend.Program;
import dev.weft.backend.common.abi.CallingConvention;
import dev.weft.backend.common.build.BuildLog;
import dev.weft.backend.common.report.FaultRecords;
import dev.weft.backend.common.report.PrintBuffer;
import dev.weft.backend.common.spirv.SpirvCode;
import java.lang.foreign.Arena;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A kernel, and the module that it is alone in. */
final class LevelZeroProgram implements Program {
    private final Context context;
    private final String name;
    private final long module;
    private final long kernel;
    private final CallingConvention convention;
    private final int subGroupSize;
    private final int maxGroupSize;
    private final long staticLocalBytes;
    private final long privateBytes;

    /** Takes over the module. */
    LevelZeroProgram(Context context, CompiledKernel compiled, long module) {
        this.context = context;
        this.name = compiled.facts().name();
        this.module = module;
        try (Arena arena = Arena.ofConfined()) {
            Fields description = Struct.KERNEL_DESC
                    .in(arena)
                    .set(
                            "pKernelName",
                            arena.allocateFrom(compiled.entryPoint(SpirvCode.TARGET))
                                    .address());
            kernel = context.create(zeKernelCreate, module, description.address());
            Fields properties = Struct.KERNEL_PROPERTIES.in(arena);
            context.call(zeKernelGetProperties, kernel, properties.address());
            subGroupSize = properties.getInt("maxSubgroupSize");
            maxGroupSize = subGroupSize * properties.getInt("maxNumSubgroups");
            staticLocalBytes = properties.get("localMemSize");
            privateBytes = properties.get("privateMemSize") + properties.get("spillMemSize");
            BuildLog.noteBuilt(context.device.facts(), name, () -> properties.get("requiredSubgroupSize"));
        } catch (DeviceException e) {
            context.release(zeModuleDestroy, module);
            throw e;
        }
        convention = new CallingConvention(
                compiled.facts(),
                CallingConvention.Choices.plain(compiled),
                (index, bytes, address) -> context.call(zeKernelSetArgumentValue, kernel, index, bytes, address),
                (_, address, offset, _) -> address + offset);
    }

    @Override
    public int maxGroupSize() {
        return maxGroupSize;
    }

    @Override
    public int subGroupSize(int groupSize) {
        return subGroupSize;
    }

    @Override
    public long staticLocalBytes() {
        return staticLocalBytes;
    }

    @Override
    public OptionalLong privateBytes() {
        return OptionalLong.of(privateBytes);
    }

    /** Arguments and group size are state of the kernel; the run time's lock keeps them until the launch is appended. */
    void enqueue(CommandList list, Dispatch launch, FaultRecords faults, @Nullable PrintBuffer prints) {
        int groupsX = groupCount(launch, 0);
        int groupsY = groupCount(launch, 1);
        int groupsZ = groupCount(launch, 2);
        convention.setArguments(launch, faults, prints);
        context.call(
                zeKernelSetGroupSize,
                kernel,
                convention.groupSize(launch, 0),
                convention.groupSize(launch, 1),
                convention.groupSize(launch, 2));
        list.launch(kernel, groupsX, groupsY, groupsZ);
    }

    private int groupCount(Dispatch launch, int axis) {
        long count = launch.groupCount(axis);
        long limit = context.device.maxGroupCounts().get(axis);
        if (count > limit) {
            throw new IllegalArgumentException(name + " cannot run in " + count + " groups along " + "xyz".charAt(axis)
                    + ": the limit on " + context.device.facts() + " is " + limit + ".");
        }
        return (int) count;
    }

    @Override
    public void close() {
        context.release(zeKernelDestroy, kernel);
        context.release(zeModuleDestroy, module);
    }
}
