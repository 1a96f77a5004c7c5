package dev.weft.processor.cpu;

import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.legalize.FaultPolling;
import dev.weft.processor.legalize.Positions;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.opt.UnrollLoops;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;

/** The table for a target on which one thread runs a whole group, and a {@code WorkItem} is a group of its own. */
public final class CpuPasses {
    private CpuPasses() {}

    public static PassTable lowering(CpuCosts costs) {
        return PassTable.of(
                FaultPolling.IN_WAITS,
                Pass.required("serialize-operations", Pass.ofBody(SerializeOperations::apply))
                        .after("poll-for-faults", "that knows a wait by its atomic"),
                Optimiser.splitPrivateArrays(new UnrollLoops.Budget(costs.splitLength(), costs.unrolledSize()))
                        .after("serialize-operations", "that takes vector accesses apart"),
                Pass.required("cut-at-barriers", Pass.ofBody(CutAtBarriers::apply))
                        .after("serialize-operations", "that makes barriers")
                        .onlyIf(KernelIr::hasGroups),
                Pass.optional("carry-across-barriers", Pass.ofBody(body -> CarryAcrossBarriers.apply(body, costs)))
                        .after("cut-at-barriers", "it works on item loops")
                        .onlyIf(KernelIr::hasGroups),
                Pass.required("define-positions", CpuPasses::definePositions)
                        .after("carry-across-barriers", "that repeats questions"),
                Optimiser.TIDY,
                Pass.optional("partition-rows", LoopPartition::apply)
                        .after("tidy", "it looks for one branch around the work")
                        .onlyIf(kernel -> !kernel.hasGroups() && kernel.needsIntX() != null),
                Pass.required(
                                "split-long-methods",
                                Pass.ofBody(body -> new SplitLongMethods(costs.methodSize()).apply(body)))
                        .after("partition-rows", "that looks at the whole body"));
    }

    /** Each item loop has its own. */
    private static KernelIr definePositions(KernelIr kernel) {
        Positions positions = Positions.serial(kernel);
        return kernel.hasGroups()
                ? kernel.withBody(
                        CutAtBarriers.mapItemLoops(kernel.body(), loop -> positions.define(loop.origin(), loop.body())))
                : positions.define(kernel);
    }
}
