package dev.weft.processor.gpu;

import dev.weft.processor.analysis.Unrolling;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.legalize.FaultPolling;
import dev.weft.processor.legalize.JavaSemantics;
import dev.weft.processor.legalize.Positions;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;
import java.util.Optional;
import java.util.function.Function;

/** The tables from which a driver's target makes its own. */
public final class GpuPasses {
    /** Leaves a kernel that needs only its target's expansions. */
    public static final PassTable LOWERING = PassTable.of(
                    FaultPolling.IN_WAITS, Pass.optional("hoist-checks", Pass.ofBody(HoistChecks::apply)))
            .then(Optimiser.CLEAN)
            .then(
                    Pass.required("contain-faults", Pass.ofBody(ContainFaults::apply))
                            .after("poll-for-faults", "an item that learns of a fault must still meet its barriers")
                            .onlyIf(KernelIr::hasGroups),
                    Pass.required("guard-range", Positions::guardRange).onlyIf(kernel -> !kernel.hasGroups()),
                    Pass.required("java-semantics", JavaSemantics::apply),
                    Pass.optional("defer-reports", Positions::deferReports).onlyIf(KernelIr::hasGroups),
                    Pass.required(
                                    "define-positions",
                                    kernel -> Positions.onDriver(kernel).define(kernel))
                            .after("contain-faults", "that asks which item is first")
                            .after("guard-range", "that asks whether the item is in range")
                            .after("java-semantics", "positions divide by sizes, which are never 0 or -1"),
                    Optimiser.TIDY);

    private GpuPasses() {}

    /** What a twin may gain by. {@code quick} is the target's own arithmetic, if it has any. */
    public static PassTable tuning(GpuCosts costs, Optional<SpeculateArithmetic.Intrinsics> quick) {
        return PassTable.of(
                        copying("vectorize", kernel -> Vectorize.apply(kernel, costs)),
                        copying("interleave", kernel -> Interleave.apply(kernel, costs))
                                .after("vectorize", "where both apply, that gains more"))
                .then(quick.stream()
                        .map(own -> copying(
                                "speculate-arithmetic", kernel -> SpeculateArithmetic.apply(kernel, costs, own)))
                        .toArray(Pass[]::new))
                .then(copying("batch-loads", kernel -> BatchLoads.apply(kernel, costs)));
    }

    /** A pass that makes several copies of some code, unless that takes the kernel past the limit on its size. */
    private static Pass copying(String name, Function<KernelIr, Optional<KernelIr>> transform) {
        return Pass.optional(
                        name,
                        kernel -> transform
                                .apply(kernel)
                                .filter(copied -> Unrolling.of(copied).excess().isEmpty())
                                .orElse(kernel))
                .onlyIf(kernel -> kernel.contract().items().count() == 1);
    }
}
