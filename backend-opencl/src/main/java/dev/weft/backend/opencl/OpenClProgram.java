package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL21.CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL;

import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.Program;
import dev.weft.backend.gpu.BuildLog;
import dev.weft.backend.gpu.CallingConvention;
import dev.weft.backend.gpu.CallingConvention.Extras;
import dev.weft.backend.gpu.FaultSlots;
import dev.weft.backend.gpu.LastNumbers;
import dev.weft.backend.gpu.PrintBuffer;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.backend.support.ForeignCode;
import java.lang.foreign.Arena;

/** A built kernel. */
final class OpenClProgram implements Program {
    private final PhysicalDevice device;
    private final KernelFacts facts;
    private final long kernel;
    private final NdRange range;
    private final LastNumbers inRange = new LastNumbers();
    private final SubBuffers slices;
    private final boolean isForeign;
    private final CallingConvention convention;
    private final SubGroups subGroups;
    private final boolean hasRequiredSubGroupSize;
    private final boolean echoesFaults;
    private final int reportedGroupSize;
    private final long staticLocalBytes;
    private volatile SubGroupAnswer lastAnswer = new SubGroupAnswer(0, 0);

    private record SubGroupAnswer(int groupSize, int subGroupSize) {}

    OpenClProgram(
            PhysicalDevice device,
            KernelFacts facts,
            long kernel,
            SubGroups subGroups,
            boolean hasRequiredSubGroupSize,
            Extras extras) {
        this.device = device;
        this.facts = facts;
        this.kernel = kernel;
        this.subGroups = subGroups;
        this.hasRequiredSubGroupSize = hasRequiredSubGroupSize;
        range = new NdRange(kernel);
        slices = new SubBuffers(device);
        isForeign = ForeignCode.of(facts) != null;
        convention = new CallingConvention(facts, range, slices, extras);
        echoesFaults = extras.echoesFaults();
        Query info = (name, size, value, returned) ->
                nclGetKernelWorkGroupInfo(kernel, device.handle(), name, size, value, returned);
        reportedGroupSize = Math.clamp(info.number(CL_KERNEL_WORK_GROUP_SIZE), 1, Integer.MAX_VALUE);
        staticLocalBytes = info.number(CL_KERNEL_LOCAL_MEM_SIZE);
        if (subGroups == SubGroups.INTEL) {
            BuildLog.noteBuilt(
                    device.facts(),
                    facts.name(),
                    () -> device.subGroupInfo(kernel, 0).number(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL));
        }
    }

    boolean echoesFaults() {
        return echoesFaults;
    }

    @Override
    public int maxGroupSize() {
        return device.quirks().understatesGroupSize() ? device.facts().maxGroupSize() : reportedGroupSize;
    }

    @Override
    public long staticLocalBytes() {
        return staticLocalBytes;
    }

    @Override
    public int subGroupSize(int groupSize) {
        return switch (subGroups) {
            case NONE -> 1;
            case NVIDIA -> device.facts().subGroupSizes().getFirst();
            // A required size is the same for all groups, but one smaller than it may be reported as its own size.
            case INTEL, KHR -> askSubGroupSize(hasRequiredSubGroupSize ? reportedGroupSize : groupSize);
        };
    }

    private int askSubGroupSize(int groupSize) {
        SubGroupAnswer answer = lastAnswer;
        if (answer.groupSize() != groupSize) {
            try (Arena arena = Arena.ofConfined()) {
                long group = arena.allocateFrom(JAVA_LONG, groupSize).address();
                answer = new SubGroupAnswer(groupSize, (int)
                        device.subGroupInfo(kernel, group).number(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE));
                lastAnswer = answer;
            }
        }
        return answer.subGroupSize();
    }

    /** Arguments are state of the {@code cl_kernel}; the run time's lock keeps them until the launch is enqueued. */
    void enqueue(long queue, Dispatch launch, FaultSlots faults, PrintBuffer prints) {
        try {
            convention.setArguments(launch, faults, prints);
            if (inRange.replaceWith(launch)) {
                for (int axis = 0; axis < launch.rank(); axis++) {
                    range.setGroups(axis, launch.groupCount(axis), convention.groupSize(launch, axis));
                }
            }
            int status = range.enqueue(queue, launch.rank());
            if (status != CL_SUCCESS) {
                throw refusal(status, CallingConvention.groupItems(launch));
            }
        } finally {
            if (isForeign) {
                slices.release();
            }
        }
    }

    private RuntimeException refusal(int status, int items) {
        RuntimeException failure = Status.failure(status, "Launching " + facts.name() + " on " + device.facts());
        if (items > reportedGroupSize && (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES)) {
            return new IllegalArgumentException(
                    facts.name() + " cannot run in groups of " + items + ": this kernel's limit on " + device.facts()
                            + " is " + reportedGroupSize + " items.",
                    failure);
        }
        return failure;
    }

    @Override
    public void close() {
        clReleaseKernel(kernel);
    }
}
