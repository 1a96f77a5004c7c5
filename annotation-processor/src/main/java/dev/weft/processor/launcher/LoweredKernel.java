package dev.weft.processor.launcher;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.lower.Dependencies;
import dev.weft.processor.target.Target;
import java.util.Map;
import java.util.Optional;

/** A kernel that is ready to be printed. */
public record LoweredKernel(KernelSummary summary, Dependencies dependencies, Version general, Optional<Version> twin) {
    /** The kernel or its twin, as all targets share it and as each has lowered it. */
    public record Version(KernelIr shared, Map<Target, KernelIr> lowered) {}
}
