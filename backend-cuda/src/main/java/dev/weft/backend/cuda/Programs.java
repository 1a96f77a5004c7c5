package dev.weft.backend.cuda;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.common.abi.CallingConvention.Choices;
import dev.weft.backend.common.abi.KernelAbi;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.backend.common.build.PtxCompiler;
import dev.weft.backend.cuda.CudaProgram.Dialect;
import dev.weft.backend.cuda.CudaProgram.Entry;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.kernel.DescribedKernel;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.spi.KernelDescription.Feature;
import dev.weft.spi.KernelDescription.Trait;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds each kernel from the code that it has. */
record Programs(Context context, ModuleBuilder modules, BinaryCache cache) {
    private static final String PTX = "ptx";
    private static final String OPENCL_C = "opencl-c";
    private static final String CLUSTER = "/*WEFT_CLUSTER*/";
    private static final String IN_PAIRS = ".explicitcluster .reqnctapercluster 1, 2, 1";
    private static final Pattern REGISTER_LIMIT = Pattern.compile("-cl-nv-maxrregcount[= ](\\d{1,3})");

    CudaProgram build(CompiledKernel kernel, int rank) {
        KernelFacts facts = kernel.facts();
        return switch (DescribedKernel.foreignOf(facts)) {
            case CudaModule module ->
                new CudaProgram(
                        context, facts, new Entry(module.handle(), facts.name(), Dialect.CUDA), Choices.plain(kernel));
            case OpenClModule module ->
                new CudaProgram(context, facts, module.foreignEntry(facts), Choices.plain(kernel));
            case null, default ->
                kernel.targets().contains(OPENCL_C) && !kernel.targets().contains(PTX)
                        ? fromOpenClC(kernel, rank)
                        : fromPtx(kernel, rank);
        };
    }

    private CudaProgram fromPtx(CompiledKernel kernel, int rank) {
        String ptx = new String(kernel.code(PTX), US_ASCII)
                .replace("/*WEFT_RANK*/3", Integer.toString(rank))
                .replace("/*WEFT_QUICK_ARITHMETIC*/0", context.device.hasQuickArithmetic() ? "1" : "0");
        CudaProgram paired = ptx.contains(CLUSTER)
                ? load(kernel, ptx.replace(CLUSTER, IN_PAIRS).replace("/*WEFT_PAIRED*/0", "1"), null)
                : null;
        return load(kernel, ptx, paired);
    }

    private CudaProgram load(CompiledKernel kernel, String ptx, @Nullable CudaProgram paired) {
        long module = modules.build(kernel.facts().name(), ptx.getBytes(US_ASCII));
        return new CudaProgram(
                context,
                kernel.facts(),
                new Entry(
                        module,
                        kernel.entryPoint(PTX),
                        Dialect.WEFT,
                        1,
                        ((LoadedKernel) kernel).tiles().tensorMaps(),
                        paired),
                new Choices(KernelAbi.of(kernel), true, true));
    }

    /** The PTX is cached, so that a later run needs no OpenCL. */
    private CudaProgram fromOpenClC(CompiledKernel kernel, int rank) {
        KernelFacts facts = kernel.facts();
        KernelAbi abi = KernelAbi.of(kernel);
        byte[] ptx = cache.translate(
                kernel.code(OPENCL_C),
                "PTX of rank " + rank + (facts.uses(Feature.FAST_MATH) ? ", fast" : ""),
                context.device.identity(),
                () -> context.device
                        .openCl()
                        .require(reason -> facts.name() + " has no PTX, and " + context.device.facts()
                                + " cannot compile its OpenCL C. Compile it again with this Weft, and with ptx in the"
                                + " processor's option weft.targets if that is set. Or provide the compiler: " + reason
                                + (kernel.targets().contains(CompiledKernel.JAVA)
                                        ? " To run without the GPU, set WEFT_DEVICE=cpu."
                                        : ""))
                        .compile(kernel, rank));
        boolean isQuick = context.device.hasQuickArithmetic() && abi.has(Trait.QUICK_ARITHMETIC);
        OpenClModule module = new OpenClModule(
                modules,
                facts.name(),
                new OpenClPtx(ptx, isQuick ? PtxCompiler.QUICK_ARITHMETIC_REGISTERS : 0),
                List.of());
        return new CudaProgram(
                context,
                facts,
                module.entry(kernel.entryPoint(OPENCL_C), facts),
                new Choices(abi, !abi.packedArguments().isEmpty(), false));
    }

    ForeignCode compile(String source, String options) {
        PtxCompiler.Output output = context.device
                .openCl()
                .require(reason -> context.device.facts() + " cannot compile OpenCL C. " + reason)
                .compile(source, options);
        int registers = REGISTER_LIMIT
                .matcher(options)
                .results()
                .mapToInt(limit -> Integer.parseInt(limit.group(1)))
                .reduce(0, (_, last) -> last);
        return new OpenClModule(modules, "the OpenCL C", new OpenClPtx(output.ptx(), registers), output.signatures());
    }
}
