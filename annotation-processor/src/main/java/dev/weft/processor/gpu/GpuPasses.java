package dev.weft.processor.gpu;

import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.legalize.FaultPolling;
import dev.weft.processor.legalize.JavaSemantics;
import dev.weft.processor.legalize.Positions;
import dev.weft.processor.opt.HoistInvariants;
import dev.weft.processor.opt.InlineRoutines;
import dev.weft.processor.opt.NumberValues;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.opt.ShareAddresses;
import dev.weft.processor.opt.UnrollLoops;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;
import dev.weft.processor.version.PredicateLoops;
import java.util.Optional;

/** The tables from which a driver's target makes its own. */
public final class GpuPasses {
    /** Leaves a kernel that needs only its target's expansions. */
    public static final PassTable LOWERING = PassTable.of(FaultPolling.IN_WAITS)
            .then(Optimiser.CLEAN)
            .then(
                    Pass.required("contain-faults", ContainFaults::apply)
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

    public static final String SCHEDULE = "schedule";

    private static final GpuCosts COSTS = GpuCosts.H100;

    private static final Pass HOIST =
            Pass.optional("hoist-invariants", kernel -> HoistInvariants.apply(kernel, COSTS.loadRegisters()));

    /** Makes loops look alike, and frees them of checks. */
    private static final PassTable LOOPS = PassTable.of(
            Pass.optional("inline-routines", Pass.ofBody(body -> InlineRoutines.apply(body, COSTS.unrolledSize()))),
            Pass.optional("unroll-loops", Pass.ofBody(body -> UnrollLoops.apply(body, COSTS::unrolling))),
            Optimiser.splitPrivateArrays(new UnrollLoops.Budget(COSTS.splitLength(), COSTS.unrolledSize())),
            Optimiser.TIDY,
            Pass.optional("write-out-loops", kernel -> BatchLoops.writeOutShort(kernel, COSTS)),
            HOIST.after("write-out-loops", "that looks for a counter's start just before its loop"),
            Pass.optional(
                            "predicate-loops",
                            kernel -> PredicateLoops.apply(
                                    kernel, loop -> GpuCosts.weight(loop.body()) <= COSTS.versionedWeight()))
                    .after("hoist-invariants", "a loop is counted only once its limit is a variable"),
            HOIST.after("predicate-loops", "no load leaves a loop past a check"),
            Pass.optional("jam-loops", kernel -> JamLoops.apply(kernel, COSTS))
                    .after("predicate-loops", "iterations that may fault keep their order"),
            Pass.optional("jam-items", kernel -> JamItems.apply(kernel, COSTS))
                    .after("split-private-arrays", "items cannot share a private array")
                    .after("jam-loops", "that saves as many loads, and asks less of the cache")
                    .onlyIf(KernelIr::isTuned),
            Pass.optional("convert-branches", kernel -> IfConversion.apply(kernel, COSTS)));

    /** Makes long runs of statements, and orders them so that loads overlap. */
    private static final PassTable STRAIGHT_CODE = PassTable.of(
            Pass.optional("batch-loops", kernel -> BatchLoops.inBatches(kernel, COSTS)),
            Optimiser.TIDY,
            Pass.optional("number-values", NumberValues::apply),
            Optimiser.REMOVE_DEAD_CODE,
            Pass.optional(SCHEDULE, kernel -> Schedule.apply(kernel, COSTS))
                    .after("number-values", "a load moves only as a statement of its own"),
            Pass.optional("vectorize-accesses", VectorizeAccesses::apply)
                    .after("schedule", "that takes checks and stores from between loads"),
            Pass.optional("share-addresses", ShareAddresses::apply)
                    .after("schedule", "that tells from an index's variables which checks it needs"));

    private GpuPasses() {}

    /** What a twin gains by. {@code quick} is the target's own arithmetic, if it has any. */
    public static PassTable tuning(Optional<SpeculateArithmetic.Intrinsics> quick) {
        return LOOPS.then(quick.stream()
                        .map(own -> Pass.optional(
                                        "speculate-arithmetic", kernel -> SpeculateArithmetic.apply(kernel, COSTS, own))
                                .after("inline-routines", "a helper may be what divides"))
                        .toArray(Pass[]::new))
                .then(STRAIGHT_CODE);
    }
}
