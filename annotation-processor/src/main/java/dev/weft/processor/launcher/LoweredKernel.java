package dev.weft.processor.launcher;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.lower.Dependencies;
import dev.weft.processor.target.Target;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;

/**
 * A kernel that is ready to be printed.
 *
 * @param groupWidth the threads along x that suit its accesses
 * @param twins each takes some of the launches that the one before does
 */
public record LoweredKernel(
        KernelSummary summary,
        Dependencies dependencies,
        OptionalInt groupWidth,
        Version general,
        List<Version> twins) {
    /** The kernel or a twin, as all targets share it and as each has lowered it. */
    public record Version(KernelIr shared, Map<Target, KernelIr> lowered) {
        /** What its code for drivers asks of a launch. A twin is planned before its target is chosen. */
        Contract contract() {
            List<Contract> all = lowered.entrySet().stream()
                    .filter(each -> each.getKey().isForDrivers())
                    .map(each -> each.getValue().contract())
                    .toList();
            if (all.stream().map(Contract::items).distinct().count() > 1) {
                throw new IllegalStateException("the targets disagree on how many items a thread runs");
            }
            KernelIr strictest = shared.requiring(all.stream()
                    .flatMap(each -> Objects.requireNonNull(each.guard()).conditions().stream())
                    .toList());
            return strictest
                    .contract()
                    .inThreadsOf(
                            all.isEmpty() ? Contract.Items.ONE : all.getFirst().items());
        }
    }
}
