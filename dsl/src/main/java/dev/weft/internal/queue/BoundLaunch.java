package dev.weft.internal.queue;

import dev.weft.backend.BufferShape;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts.FaultSite;
import dev.weft.backend.Program;
import dev.weft.internal.fault.Extent;
import dev.weft.internal.fault.KernelFault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A launch that is checked, planned, and bound to its build and its arrays. It is immutable, and may be submitted any number
 * of times. Its words go beside it, so that a loop which varies only a scalar needs just one.
 *
 * @param kernel the one that was launched, or its shortcut
 * @param localLengths of the kernel's local arrays
 * @param shapes how each of its arrays and views sees its buffer
 * @param reinterprets whether any of those differs from the type that was allocated
 */
public record BoundLaunch(
        CompiledKernel kernel,
        Program program,
        int rank,
        Extent size,
        Extent group,
        Extent groupCount,
        int subGroupSize,
        List<Integer> localLengths,
        List<Command.Access> arrays,
        List<BufferShape> shapes,
        boolean reinterprets) {
    KernelFault fault(FaultSite site, long item, long value, long limit, @Nullable Throwable cause) {
        return new KernelFault(kernel.facts().name(), site, item, size, group, value, limit, cause);
    }
}
