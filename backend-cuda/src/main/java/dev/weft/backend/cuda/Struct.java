package dev.weft.backend.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** The structures that Weft passes, with the members that it sets: {@code name@offset}, and {@code :64} for a wide one. */
enum Struct {
    /** A queue writes this one by words, since it does so at every launch. */
    CUlaunchConfig(56, """
            gridDimX@0 gridDimY@4 gridDimZ@8 blockDimX@12 blockDimY@16 blockDimZ@20 sharedMemBytes@24 hStream@32:64"""),
    CUDA_KERNEL_NODE_PARAMS_v2(72, """
            func@0:64 gridDimX@8 gridDimY@12 gridDimZ@16 blockDimX@20 blockDimY@24 blockDimZ@28 sharedMemBytes@32
            kernelParams@40:64"""),
    CUDA_MEMSET_NODE_PARAMS(40, "dst@0:64 value@16 elementSize@20 width@24:64 height@32:64"),
    CUDA_MEMCPY3D(200, """
            srcMemoryType@32 srcDevice@48:64 dstMemoryType@120 dstDevice@136:64 WidthInBytes@176:64 Height@184:64
            Depth@192:64""");

    final int bytes;

    @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is immutable.
    final List<Member> members;

    record Member(String name, int offset, int bytes) {}

    Struct(int bytes, String members) {
        this.bytes = bytes;
        this.members = Stream.of(members.split("\\s+"))
                .map(member -> member.split("[@:]", -1))
                .map(parts ->
                        new Member(parts[0], Integer.parseInt(parts[1]), parts.length > 2 ? Long.BYTES : Integer.BYTES))
                .toList();
    }

    /** Takes a value for each member, in order, and returns the address. The rest is zeros. */
    long in(Arena arena, long... values) {
        MemorySegment memory = arena.allocate(bytes, Long.BYTES);
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            if (member.bytes == Long.BYTES) {
                memory.set(JAVA_LONG, member.offset, values[i]);
            } else {
                memory.set(JAVA_INT, member.offset, (int) values[i]);
            }
        }
        return memory.address();
    }
}
