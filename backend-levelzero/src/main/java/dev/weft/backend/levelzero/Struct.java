package dev.weft.backend.levelzero;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * The structures that Weft passes, each of which starts with its {@code stype} and {@code pNext}. Members are 32-bit
 * unless their declaration says {@code :64}, or {@code [n]} for so many bytes.
 */
@SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
enum Struct {
    DRIVER_PROPERTIES(0x1, "uuid[16] driverVersion"),
    /** With the type that asks for the timer's resolution in ticks a second. */
    DEVICE_PROPERTIES(0x20006, """
            type vendorId deviceId flags subdeviceId coreClockRate maxMemAllocSize:64 maxHardwareContexts
            maxCommandQueuePriority numThreadsPerEU physicalEUSimdWidth numEUsPerSubslice numSubslicesPerSlice numSlices
            timerResolution:64 timestampValidBits kernelTimestampValidBits uuid[16] name[256]"""),
    DEVICE_COMPUTE_PROPERTIES(0x4, """
            maxTotalGroupSize maxGroupSizeX maxGroupSizeY maxGroupSizeZ maxGroupCountX maxGroupCountY maxGroupCountZ
            maxSharedLocalMemory numSubGroupSizes subGroupSizes[32]"""),
    DEVICE_MODULE_PROPERTIES(0x5, """
            spirvVersionSupported flags fp16flags fp32flags fp64flags maxArgumentsSize printfBufferSize
            nativeKernelSupported[16]"""),
    COMMAND_QUEUE_GROUP_PROPERTIES(0x6, "flags maxMemoryFillPatternSize:64 numQueues"),
    DEVICE_MEMORY_PROPERTIES(0x7, "flags maxClockRate maxBusWidth totalSize:64 name[256]"),
    FLOAT_ATOMIC_EXT_PROPERTIES(0x10003, "fp16Flags fp32Flags fp64Flags"),
    /** Later than API 1.4, and passed only to a driver that lists its extension. */
    DEVICE_IP_VERSION_EXT(0x1000F, "ipVersion"),
    CONTEXT_DESC(0xD, "flags"),
    COMMAND_QUEUE_DESC(0xE, "ordinal index flags mode priority"),
    COMMAND_LIST_DESC(0xF, "commandQueueGroupOrdinal flags"),
    EVENT_POOL_DESC(0x10, "flags count"),
    EVENT_DESC(0x11, "index signal wait"),
    FENCE_DESC(0x12, "flags"),
    DEVICE_MEM_ALLOC_DESC(0x15, "flags ordinal"),
    HOST_MEM_ALLOC_DESC(0x16, "flags"),
    MEMORY_ALLOCATION_PROPERTIES(0x17, "type id:64 pageSize:64"),
    RELAXED_ALLOCATION_LIMITS_EXP_DESC(0x20001, "flags"),
    MEMORY_FREE_EXT_DESC(0x1000A, "freePolicy"),
    MODULE_DESC(0x1B, "format inputSize:64 pInputModule:64 pBuildFlags:64 pConstants:64"),
    KERNEL_DESC(0x1D, "flags pKernelName:64"),
    KERNEL_PROPERTIES(0x1E, """
            numKernelArgs requiredGroupSizeX requiredGroupSizeY requiredGroupSizeZ requiredNumSubGroups
            requiredSubgroupSize maxSubgroupSize maxNumSubgroups localMemSize privateMemSize spillMemSize uuid[32]""");

    final int type;
    final StructLayout layout;

    Struct(int type, String declarations) {
        this.type = type;
        List<MemoryLayout> members = new ArrayList<>();
        for (String declaration : ("stype pNext:64 " + declarations).split("\\s", -1)) {
            MemoryLayout member = member(declaration);
            pad(members, member.byteAlignment());
            members.add(member);
        }
        pad(members, Long.BYTES);
        layout = MemoryLayout.structLayout(members.toArray(MemoryLayout[]::new));
    }

    private static MemoryLayout member(String declaration) {
        String[] parts = declaration.split("[:\\[\\]]", -1);
        MemoryLayout type = declaration.endsWith("]")
                ? MemoryLayout.sequenceLayout(Integer.parseInt(parts[1]), JAVA_BYTE)
                : declaration.endsWith(":64") ? JAVA_LONG : JAVA_INT;
        return type.withName(parts[0]);
    }

    private static void pad(List<MemoryLayout> members, long alignment) {
        long gap = -members.stream().mapToLong(MemoryLayout::byteSize).sum() & (alignment - 1);
        if (gap > 0) {
            members.add(MemoryLayout.paddingLayout(gap));
        }
    }

    /** One of these, all zeros but for its type. */
    Fields in(Arena arena) {
        return at(arena.allocate(layout));
    }

    Fields at(MemorySegment memory) {
        return new Fields(layout, memory).set("stype", type);
    }
}
