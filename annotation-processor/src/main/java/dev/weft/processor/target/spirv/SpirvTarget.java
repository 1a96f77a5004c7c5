package dev.weft.processor.target.spirv;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.gpu.GpuPasses;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.legalize.Capabilities;
import dev.weft.processor.target.Target;
import java.util.Optional;

/** SPIR-V, for Level Zero and for OpenCL drivers that take it. What depends on the driver is a specialisation constant. */
public final class SpirvTarget {
    private static final Capabilities CAPABILITIES = new Capabilities(
            SpirvTarget::addsFloats, Exprs.FALSE, isOn(Globals.Setting.ROUNDS_DIVISION), false, Optional.empty());

    public static final Target TARGET = new Target(
            "spir-v",
            GpuPasses.tuning(Optional.empty()),
            GpuPasses.LOWERING.then(CAPABILITIES.expansions()),
            SpirvTarget::print);

    private SpirvTarget() {}

    private static Expr addsFloats(Address place) {
        Globals.Setting has = place.type() == Type.FLOAT ? Globals.Setting.FLOAT_ADD : Globals.Setting.DOUBLE_ADD;
        return place.memory().isGlobal() ? isOn(has) : Exprs.FALSE;
    }

    private static Expr isOn(Globals.Setting setting) {
        return Routine.intrinsic(setting.name(), Type.INT).call().is(Op.NOT_EQUAL, 0);
    }

    private static void print(KernelIr kernel, KernelSummary summary, Target.Output output) {
        output.file(".spv", Target.entryPoint(kernel), new SpirvPrinter(kernel).module(Target.entryPoint(kernel)));
    }
}
