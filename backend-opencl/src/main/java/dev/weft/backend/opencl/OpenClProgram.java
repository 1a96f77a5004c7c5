package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL10.CL_DEVICE_MEM_BASE_ADDR_ALIGN;
import static org.lwjgl.opencl.CL10.clReleaseMemObject;
import static org.lwjgl.opencl.CL11.CL_BUFFER_CREATE_TYPE_REGION;
import static org.lwjgl.opencl.CL11.nclCreateSubBuffer;
import static org.lwjgl.opencl.CL21.CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL;

import dev.weft.backend.Dispatch;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.Program;
import dev.weft.backend.common.abi.CallingConvention;
import dev.weft.backend.common.abi.CallingConvention.Choices;
import dev.weft.backend.common.build.BuildLog;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.common.report.PrintBuffer;
import dev.weft.backend.opencl.Quirks.SubGroups;
import dev.weft.internal.kernel.DescribedKernel;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.lwjgl.opencl.CL10;

/** A built kernel. */
final class OpenClProgram implements Program {
    private final PhysicalDevice device;
    private final KernelFacts facts;
    private final long kernel;
    private final NdRange range;
    private final SubBuffers slices;
    private final boolean isForeign;
    private final CallingConvention convention;
    private final SubGroups subGroups;
    private final OptionalInt requiredSubGroupSize;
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
            OptionalInt requiredSubGroupSize,
            Choices choices) {
        this.device = device;
        this.facts = facts;
        this.kernel = kernel;
        this.subGroups = subGroups;
        this.requiredSubGroupSize = requiredSubGroupSize;
        range = new NdRange(kernel);
        slices = new SubBuffers(device);
        isForeign = DescribedKernel.foreignOf(facts) != null;
        convention = new CallingConvention(facts, choices, range, slices);
        echoesFaults = choices.echoesFaults();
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
            case CUT -> isForeign ? askSubGroupSize(groupSize) : requiredSubGroupSize.orElseThrow();
            // A required size is the same for all groups, but one smaller than it may be reported as its own size.
            case INTEL, KHR -> askSubGroupSize(requiredSubGroupSize.isPresent() ? reportedGroupSize : groupSize);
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
        requireWithinLimit(launch);
        try {
            convention.setArguments(launch, faults, prints);
            for (int axis = 0; axis < launch.rank(); axis++) {
                range.setGroups(axis, launch.groupCount(axis), convention.groupSize(launch, axis));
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

    /** Only x can be too long, since the run time keeps y and z within an int. */
    private void requireWithinLimit(Dispatch launch) {
        long items = launch.groupCount(0) * convention.groupSize(launch, 0);
        long limit = device.quirks().maxItemsOnAxis();
        if (items > limit) {
            throw new IllegalArgumentException(facts.name() + " cannot run " + items
                    + " items along x, counting whole groups: the limit on " + device.facts() + " is " + limit
                    + ". Use a range with rows, or give each item several elements.");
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

    /** The slices that one launch passes to a kernel from elsewhere, which takes no offsets. Not thread-safe. */
    private static final class SubBuffers implements CallingConvention.Slicer {
        private final PhysicalDevice device;
        private final List<Long> made = new ArrayList<>();

        SubBuffers(PhysicalDevice device) {
            this.device = device;
        }

        @Override
        public long slice(String subject, long buffer, long offset, long bytes) {
            long alignment =
                    Query.of(CL10::nclGetDeviceInfo, device.handle()).number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Byte.SIZE;
            if (offset % alignment != 0) {
                throw new IllegalArgumentException(subject + " starts " + offset + " bytes into its array, but on "
                        + device.facts() + " a slice must start at a multiple of " + alignment
                        + ". Pass the whole array, and an offset.");
            }
            try (Arena arena = Arena.ofConfined()) {
                long region = arena.allocateFrom(JAVA_LONG, offset, bytes).address();
                made.add(Status.create(
                        "clCreateSubBuffer",
                        status -> nclCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, region, status)));
                return made.getLast();
            }
        }

        /** The driver keeps them until the launch that it has been given ends. */
        void release() {
            while (!made.isEmpty()) {
                clReleaseMemObject(made.removeLast());
            }
        }
    }
}
