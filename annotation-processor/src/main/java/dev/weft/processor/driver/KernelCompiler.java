package dev.weft.processor.driver;

import dev.weft.processor.analysis.AssumedWidth;
import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.check.SizeRules;
import dev.weft.processor.check.UniformityRule;
import dev.weft.processor.gpu.AccessPattern;
import dev.weft.processor.gpu.GpuPasses;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Verifier;
import dev.weft.processor.launcher.LoweredKernel;
import dev.weft.processor.lower.ClassFinder;
import dev.weft.processor.lower.KernelLowering;
import dev.weft.processor.model.Signature;
import dev.weft.processor.opt.ClearLocalArrays;
import dev.weft.processor.opt.NarrowExits;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.opt.PlaceArguments;
import dev.weft.processor.opt.PromoteTables;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassManager;
import dev.weft.processor.pass.PassTable;
import dev.weft.processor.target.Target;
import dev.weft.processor.target.jvm.JavaTarget;
import dev.weft.processor.target.lanes.LanesTarget;
import dev.weft.processor.target.opencl.OpenClTarget;
import dev.weft.processor.target.ptx.PtxTarget;
import dev.weft.processor.target.spirv.SpirvTarget;
import dev.weft.processor.tile.LoopsRoute;
import dev.weft.processor.tile.TilePasses;
import dev.weft.processor.version.AssumeLayout;
import dev.weft.processor.version.CostModel;
import dev.weft.processor.version.ProveAtLaunch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes one kernel through the stages, from its model to each target's IR. */
final class KernelCompiler {
    static final List<Target> TARGETS =
            List.of(OpenClTarget.TARGET, SpirvTarget.TARGET, PtxTarget.TARGET, JavaTarget.TARGET, LanesTarget.TARGET);

    /** Leaves the kernel as written, which is what the language's rules speak of. */
    private static final PassTable CHECKS = PassTable.of(
            Pass.required("check-private-memory", Pass.ofBody(SizeRules::limitPrivateMemory)),
            Pass.required("promote-tables", Pass.ofBody(PromoteTables::apply))
                    .after("check-private-memory", "the limit leaves room for what becomes a table"),
            Pass.required("narrow-exits", Pass.ofBody(NarrowExits::apply)),
            Pass.required("check-uniformity", UniformityRule::check)
                    .after("promote-tables", "what is read from a table is uniform")
                    .after("narrow-exits", "items need not agree on a jump that skips no barrier"));

    private static final PassTable SHARED = PassTable.of(Pass.required(
                    "drop-agreements", Pass.ofBody(body -> Stmts.without(body, Stmt.Agree.class::isInstance))))
            .then(Optimiser.SIMPLIFY)
            .then(
                    Pass.required("limit-unrolling", SizeRules::limitUnrolling)
                            .after("remove-dead-code", "only what remains is copied"),
                    Pass.required("clear-local-arrays", ClearLocalArrays::apply)
                            .after("prove-ranges", "its proofs are simpler without checks"));

    private final PassManager passes;
    private final List<Target> targets;

    KernelCompiler(PassManager passes, List<Target> targets) {
        this.passes = passes;
        this.targets = targets;
    }

    /** Of every stage and target. */
    static Stream<Pass> allPasses() {
        return Stream.concat(
                        Stream.of(
                                TilePasses.SHARED,
                                TilePasses.expansion(new LoopsRoute()),
                                CHECKS,
                                SHARED,
                                ProveAtLaunch.VERSIONING,
                                AssumeLayout.VERSIONING),
                        TARGETS.stream().flatMap(target -> Stream.of(target.tuning(), target.lowering())))
                .flatMap(table -> table.passes().stream());
    }

    /** Throws {@link Refusal} if the kernel breaks a rule. */
    LoweredKernel compile(Signature signature, ClassFinder classes) {
        KernelLowering.Result source =
                KernelLowering.lower(signature, classes, helper -> passes.run("helper", Optimiser.SIMPLIFY, helper));
        Shared shared = share("kernel", source);
        KernelIr kernel = shared.kernel;
        LoweredKernel.Version general = lower("", kernel, targets, _ -> kernel);
        KernelIr twin = passes.run("twin", ProveAtLaunch.VERSIONING, kernel);
        KernelIr proved = twin.calledBy(kernel.abi().forTwin(twin.body()));
        boolean isByHand = CostModel.isTunedByHand(shared.written);
        KernelIr usual =
                proved.isTwin() && !isByHand ? passes.run("tuned twin", AssumeLayout.VERSIONING, proved) : proved;
        List<LoweredKernel.Version> twins = Stream.of(provedTwin(kernel, proved, isByHand), tunedTwin(usual))
                .flatMap(Optional::stream)
                .toList();
        return new LoweredKernel(
                shared.summary, source.dependencies(), AccessPattern.groupWidth(usual), general, twins);
    }

    /** With no twins, for the expansion of a tile kernel. Its only checks are in its scalars and lambdas. */
    LoweredKernel compileAlone(String stage, KernelLowering.Result source, Set<Memory> trusted) {
        Shared shared = share(stage, source);
        return new LoweredKernel(
                shared.summary.trusting(trusted),
                source.dependencies(),
                OptionalInt.empty(),
                lower(" " + stage, shared.kernel, targets, _ -> shared.kernel),
                List.of());
    }

    /** A kernel as written, and as all targets share it. */
    private record Shared(KernelIr written, KernelIr kernel, KernelSummary summary) {}

    private Shared share(String stage, KernelLowering.Result source) {
        KernelIr written = passes.run(stage, CHECKS, source.kernel());
        KernelIr optimised = Verifier.verified(passes.run(stage, SHARED, written));
        Optional<AssumedWidth> width = source.outline()
                .flatMap(outline ->
                        AssumedWidth.of(outline.withBody(PromoteTables.apply(outline.body())), source.subGroupCalls()));
        KernelSummary summary = KernelSummary.of(written, optimised, width);
        List<Memory> localArrays = MemoryUse.in(optimised.body(), Memory.Space::isLocal);
        KernelIr kernel = optimised.calledBy(
                KernelAbi.of(optimised.body(), localArrays, summary.uses(KernelSummary.Feature.SUB_GROUPS))
                        .with(PlaceArguments.of(optimised, localArrays)));
        return new Shared(written, kernel, summary);
    }

    private Optional<LoweredKernel.Version> provedTwin(KernelIr kernel, KernelIr proved, boolean isByHand) {
        Set<String> skipped = isByHand ? Set.of(GpuPasses.SCHEDULE) : Set.of();
        Function<Target, KernelIr> tuned =
                target -> passes.run(target.id() + " twin", target.tuning().without(skipped), proved);
        return proved.isTwin() && CostModel.savesEnough(kernel.body(), proved.body())
                ? Optional.of(lower(" twin", proved, targets, tuned))
                : Optional.empty();
    }

    private Optional<LoweredKernel.Version> tunedTwin(KernelIr usual) {
        List<Target> drivers = targets.stream().filter(Target::isForDrivers).toList();
        Function<Target, KernelIr> tuned = target -> passes.run(target.id() + " tuned twin", target.tuning(), usual);
        return usual.isTuned() && !drivers.isEmpty() && CostModel.gainsByLayout(usual, tuned.apply(drivers.getFirst()))
                ? Optional.of(lower(" tuned twin", usual, drivers, tuned))
                : Optional.empty();
    }

    private LoweredKernel.Version lower(
            String stage, KernelIr shared, List<Target> wanted, Function<Target, KernelIr> tuned) {
        Map<Target, KernelIr> lowered = new LinkedHashMap<>();
        for (Target target : wanted) {
            KernelIr kernel = tuned.apply(target);
            if (target.isForDrivers()) {
                kernel = kernel.withBody(kernel.abi().passing().loadingSpilled(kernel.body()));
            }
            lowered.put(target, Verifier.verified(passes.run(target.id() + stage, target.lowering(), kernel)));
        }
        return new LoweredKernel.Version(shared, lowered);
    }
}
