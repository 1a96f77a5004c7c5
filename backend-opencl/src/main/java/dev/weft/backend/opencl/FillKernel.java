package dev.weft.backend.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.lwjgl.opencl.CL10.clReleaseKernel;

import dev.weft.backend.common.abi.KernelArguments;

/** Fills what is past the driver's {@linkplain Quirks#fillLimit() limit}. */
final class FillKernel {
    private static final String SOURCE = """
            __kernel void fill(__global uchar *target, long first, long count, ulong pattern, long width) {
                for (long i = first + get_global_id(0); i < first + count; i += get_global_size(0)) {
                    switch (width) {
                        case 1: target[i] = pattern; break;
                        case 2: ((__global ushort *) target)[i] = pattern; break;
                        case 4: ((__global uint *) target)[i] = pattern; break;
                        default: ((__global ulong *) target)[i] = pattern;
                    }
                }
            }
            """;
    private static final int GROUPS = 4096;
    private static final int GROUP_SIZE = 256;

    private final ProgramBuilder builder;
    private volatile long kernel;

    FillKernel(ProgramBuilder builder) {
        this.builder = builder;
    }

    /** Called when a buffer that reaches past the limit is allocated, since the run time's lock is not held then. */
    synchronized void build() {
        if (kernel == 0) {
            kernel = builder.build("fill", SOURCE.getBytes(UTF_8), "", "fill");
        }
    }

    /** Called under the run time's lock. */
    void enqueue(long queue, DeviceBuffer target, long offset, long bytes, long pattern, int patternBytes) {
        NdRange range = new NdRange(kernel);
        KernelArguments arguments = new KernelArguments(5, range);
        arguments.add(target);
        arguments.add(offset / patternBytes);
        arguments.add(bytes / patternBytes);
        arguments.add(pattern);
        arguments.add(patternBytes);
        range.setGroups(0, GROUPS, GROUP_SIZE);
        Status.check(range.enqueue(queue, 1), "Launching a fill");
    }

    void close() {
        if (kernel != 0) {
            clReleaseKernel(kernel);
        }
    }
}
