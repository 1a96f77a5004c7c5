package dev.weft.processor.pass;

import dev.weft.processor.analysis.KernelFacts;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Verifier;
import dev.weft.processor.model.Signature;
import java.util.List;

/** The passes for targets whose items really run side by side, whatever language the driver takes. */
public final class DevicePipeline {
    private DevicePipeline() {}

    public static KernelIr lower(KernelIr kernel, KernelFacts facts) {
        Signature signature = kernel.signature();
        List<Stmt> contained = ContainFaults.apply(signature.groups() ? kernel.body() : Positions.guardRange(kernel));
        KernelIr exact = JavaSemantics.apply(kernel.withBody(contained));
        Positions positions =
                new Positions(signature.options(), signature.groups(), facts.uses(KernelFacts.Feature.SUB_GROUPS));
        return Verifier.verified(
                kernel.withBody(TidyControlFlow.apply(positions.define(kernel.origin(), exact.body()))));
    }
}
