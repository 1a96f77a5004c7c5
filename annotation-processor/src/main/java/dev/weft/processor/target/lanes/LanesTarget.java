package dev.weft.processor.target.lanes;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.cpu.CpuCosts;
import dev.weft.processor.cpu.LockstepPasses;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.pass.PassTable;
import dev.weft.processor.target.Target;
import java.nio.charset.StandardCharsets;

/** A kernel in lockstep, as text that names no instruction set and no API. {@code docs/formats.md} has the grammar. */
public final class LanesTarget {
    public static final Target TARGET =
            new Target("lanes", PassTable.of(), LockstepPasses.lowering(CpuCosts.HOTSPOT), LanesTarget::print);

    private LanesTarget() {}

    private static void print(KernelIr kernel, KernelSummary summary, Target.Output output) {
        if (!kernel.body().isEmpty()) {
            output.file(".lanes", "kernel", new LanesPrinter(kernel).write().getBytes(StandardCharsets.US_ASCII));
        }
    }
}
