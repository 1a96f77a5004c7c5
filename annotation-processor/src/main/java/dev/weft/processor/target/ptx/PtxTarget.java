package dev.weft.processor.target.ptx;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.processor.analysis.InductionVariable;
import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.gpu.ContainFaults;
import dev.weft.processor.gpu.GpuCosts;
import dev.weft.processor.gpu.GpuPasses;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.legalize.Capabilities;
import dev.weft.processor.legalize.JavaSemantics;
import dev.weft.processor.legalize.LinkLibrary;
import dev.weft.processor.legalize.UseInstructions;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.opt.ReduceDivision;
import dev.weft.processor.opt.ReuseLoopTests;
import dev.weft.processor.opt.SeparateOffsets;
import dev.weft.processor.opt.UnrollLoops;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;
import dev.weft.processor.target.NvidiaArithmetic;
import dev.weft.processor.target.Target;
import dev.weft.processor.target.TensorMap;
import java.util.Optional;

/** PTX for compute capability 7.5 and later. */
public final class PtxTarget {
    private static final int WARP = 32;
    private static final GpuCosts COSTS = GpuCosts.H100;

    /** {@code limit-unrolling} has seen to it that these stay within bounds. */
    private static final UnrollLoops.Budget AS_ASKED = new UnrollLoops.Budget(Limits.SIZE, 4 * Limits.SIZE);

    private static final UnrollLoops.Budget SHORT = new UnrollLoops.Budget(COSTS.shortTrips(), COSTS.unrolledSize());

    private static final Capabilities CAPABILITIES = new Capabilities(
            place -> Exprs.ofBoolean(place.memory().isGlobal()),
            Exprs.TRUE,
            Exprs.TRUE,
            true,
            Optional.of((origin, index, word) ->
                    new Stmt.Store(origin, new Address(Entry.ECHO, Primitive.LONG, index), word)));

    private static final Pass IN_WARPS = Pass.required("fix-sub-group-size", PtxTarget::inWarps);

    private static final PassTable LOWERING = PassTable.of(
                    Pass.required("link-library", kernel -> LinkLibrary.apply(kernel, Approximations::has)))
            .then(GpuPasses.LOWERING
                    .with("contain-faults", ContainFaults::whereItemsMayLeave)
                    .with("java-semantics", kernel -> JavaSemantics.apply(kernel, Operations::hasJavasMeaning)))
            .then(CAPABILITIES.expansions())
            .then(
                    UseInstructions.pass(NvidiaArithmetic.CONVERSIONS, Exprs.TRUE),
                    IN_WARPS.after("expand-sub-groups", "that asks for the size"),
                    Pass.optional("unroll-loops", Pass.ofBody(body -> UnrollLoops.apply(body, PtxTarget::unrolling)))
                            .after("fix-sub-group-size", "loops over lanes can then be counted"),
                    Optimiser.splitPrivateArrays(new UnrollLoops.Budget(COSTS.splitLength(), COSTS.unrolledSize())),
                    Pass.optional("reduce-division", ReduceDivision::apply)
                            .after("unroll-loops", "that makes divisors constant"),
                    Pass.optional("reuse-loop-tests", Pass.ofBody(ReuseLoopTests::apply))
                            .after("unroll-loops", "that looks for a counter's step at the end of its loop"),
                    Pass.optional("separate-offsets", SeparateOffsets::apply)
                            .after("split-private-arrays", "unrolling turns counters into offsets"))
            .then(Optimiser.CLEAN)
            .then(Pass.required("hoist-limits", Pass.ofBody(body -> Routine.mapThroughCalls(body, HoistLimits::apply)))
                    .after("inline-temporaries", "that could put a limit back into its test"));

    public static final Target TARGET =
            new Target("ptx", PassTable.of(IN_WARPS).then(NvidiaArithmetic.TUNING), LOWERING, PtxTarget::print);

    private PtxTarget() {}

    /** Returns the very kernel if it asks nothing of sub-groups, so that targets go on sharing the passes that follow. */
    private static KernelIr inWarps(KernelIr kernel) {
        if (Stmts.expressions(Routine.withCallees(kernel.body()))
                .noneMatch(expr ->
                        expr instanceof Expr.Query query && query.builtin().is(Builtin.Trait.OF_SUB_GROUPS))) {
            return kernel;
        }
        Signature.Options old = kernel.options();
        Signature.Options fixed = new Signature.Options(old.groupSize(), WARP, old.checked(), old.fastMath());
        return kernel.withOptions(fixed)
                .withBody(Routine.rewriteThroughCalls(
                        kernel.body(),
                        expr -> expr instanceof Expr.Query(Builtin builtin, int axis)
                                ? builtin.in(fixed, axis)
                                : expr));
    }

    /** The assembler writes out few loops, and none with a barrier or a shuffle. */
    private static UnrollLoops.Budget unrolling(Stmt.Loop loop) {
        if (loop.unroll()) {
            return AS_ASKED;
        }
        boolean isCheap = loop.hint() != Stmt.Hint.ROLLED
                && MemoryUse.all(loop.body()).stream()
                        .allMatch(memory -> memory.space().isLocal())
                && GpuCosts.weight(loop.body()) <= COSTS.branchWeight();
        return isCheap || InductionVariable.isGeometric(loop) ? SHORT : UnrollLoops.Budget.NONE;
    }

    private static void print(KernelIr kernel, KernelSummary summary, Target.Output output) {
        String name = Target.entryPoint(kernel);
        output.file(".ptx", name, new PtxModule(kernel).write(name).getBytes(US_ASCII));
        TensorMap.allIn(kernel.body()).forEach(output::tensorMap);
    }
}
