package dev.weft.processor.target.opencl;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.gpu.GpuCosts;
import dev.weft.processor.gpu.GpuPasses;
import dev.weft.processor.gpu.SpeculateArithmetic;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.legalize.Capabilities;
import dev.weft.processor.target.Target;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;

/** OpenCL C. One source serves every driver: the prelude answers its intrinsics by the macros that a build defines. */
public final class OpenClTarget {
    private static final SpeculateArithmetic.Intrinsics NVIDIA_ARITHMETIC = new SpeculateArithmetic.Intrinsics(
            condition("has_quick_arithmetic"),
            Routine.intrinsic("quick_divide", Type.FLOAT, Type.FLOAT, Type.FLOAT),
            Routine.intrinsic("quick_sqrt", Type.FLOAT, Type.FLOAT),
            Routine.intrinsic("all_in_step", Type.BOOLEAN, Type.BOOLEAN));

    private static final Capabilities CAPABILITIES = new Capabilities(
            place -> condition("adds_" + CNames.space(place.memory()) + "_" + place.type()),
            condition("has_ballot"),
            condition("rounds_division"),
            Optional.of(Routine.intrinsic("echo", Type.LONG, Type.LONG, Type.LONG)));

    /** By the definition of the prelude that brings each. */
    private static final Map<String, String> TRAITS =
            Map.of("echo", "ECHOES_FAULTS", "fence", "FENCES", "has_quick_arithmetic", "QUICK_ARITHMETIC");

    public static final Target TARGET = new Target(
            "opencl-c",
            GpuPasses.tuning(GpuCosts.H100, Optional.of(NVIDIA_ARITHMETIC)),
            GpuPasses.LOWERING.then(CAPABILITIES.expansions()),
            OpenClTarget::print);

    private OpenClTarget() {}

    private static Expr condition(String name) {
        return Routine.intrinsic(name, Type.BOOLEAN).call();
    }

    private static void print(KernelIr kernel, KernelSummary summary, Target.Output output) {
        Prelude prelude = new Prelude();
        String source = new CProgram(kernel, prelude).write(Target.entryPoint(kernel), summary);
        output.file(".cl", Target.entryPoint(kernel), source.getBytes(StandardCharsets.UTF_8));
        TRAITS.keySet().stream().filter(prelude::isUsed).map(TRAITS::get).forEach(output::trait);
    }
}
