package dev.weft.processor.target.jvm;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.cpu.CpuCosts;
import dev.weft.processor.cpu.CpuPasses;
import dev.weft.processor.cpu.DenseLoop;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.pass.PassTable;
import dev.weft.processor.target.Target;

/** Java, for the {@code cpu} device. */
public final class JavaTarget {
    private static final CpuCosts COSTS = CpuCosts.HOTSPOT;
    public static final Target TARGET =
            new Target("java", PassTable.of(), CpuPasses.lowering(COSTS), JavaTarget::print);

    private JavaTarget() {}

    private static void print(KernelIr kernel, KernelSummary summary, Target.Output output) {
        new JavaPrinter(kernel, output.kernelClass()).addSupport().addProgram(DenseLoop.of(kernel, COSTS));
    }
}
