package dev.weft.internal.queue;

import dev.weft.backend.CompiledKernel;
import dev.weft.backend.Program;
import dev.weft.internal.fault.Extent;
import java.util.List;

/**
 * A launch that is checked, planned, and bound to its build and its arrays. It is immutable, and may be submitted any number
 * of times. Its words go beside it, so that a loop which varies only a scalar needs just one.
 *
 * @param kernel the one that was launched, or its shortcut
 * @param localLengths of the kernel's local arrays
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
        List<Command.Access> arrays) {}
