package dev.weft.processor.target.opencl;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.gpu.GpuPasses;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.legalize.Capabilities;
import dev.weft.processor.legalize.UseInstructions;
import dev.weft.processor.target.NvidiaArithmetic;
import dev.weft.processor.target.Target;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;

/** OpenCL C. One source serves every driver: the prelude answers its intrinsics by the macros that a build defines. */
public final class OpenClTarget {
    private static final Routine ECHO = Routine.intrinsic("echo", Type.LONG, Type.LONG, Type.LONG);

    private static final Capabilities CAPABILITIES = new Capabilities(
            place -> condition("adds_" + CNames.space(place.memory()) + "_" + place.type()),
            condition("has_ballot"),
            condition("rounds_division"),
            false,
            Optional.of((origin, index, word) -> new Stmt.Perform(origin, ECHO.call(index, word))));

    /** By the definition of the prelude that brings each. */
    private static final Map<String, String> TRAITS =
            Map.of("echo", "ECHOES_FAULTS", "fence", "FENCES", "has_quick_arithmetic", "QUICK_ARITHMETIC");

    public static final Target TARGET = new Target(
            "opencl-c",
            NvidiaArithmetic.TUNING,
            GpuPasses.LOWERING
                    .then(CAPABILITIES.expansions())
                    .then(UseInstructions.pass(NvidiaArithmetic.CONVERSIONS, condition("converts_halves"))),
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
