package dev.weft.processor.driver;

import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.launcher.LoweredKernel;
import dev.weft.processor.launcher.TileKernel;
import dev.weft.processor.lower.ClassFinder;
import dev.weft.processor.lower.KernelLowering;
import dev.weft.processor.model.Signature;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.pass.PassManager;
import dev.weft.processor.target.Target;
import dev.weft.processor.target.spirv.DpasRoute;
import dev.weft.processor.target.tensorcore.TensorCoreRoute;
import dev.weft.processor.tile.Expansion;
import dev.weft.processor.tile.LoopsRoute;
import dev.weft.processor.tile.Route;
import dev.weft.processor.tile.TilePasses;
import dev.weft.processor.tile.TileUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Compiles a tile kernel once for each route that can run it. What a route makes of it is an ordinary kernel. */
final class TileCompiler {
    private static final Route LOOPS = new LoopsRoute();
    private static final List<Route> ROUTES =
            List.of(LOOPS, new DpasRoute(8), new DpasRoute(16), TensorCoreRoute.MMA_SYNC, TensorCoreRoute.WGMMA);

    private final PassManager passes;
    private final List<Target> targets;

    TileCompiler(PassManager passes, List<Target> targets) {
        this.passes = passes;
        this.targets = targets;
    }

    /** Throws {@link Refusal} if the kernel breaks a rule on any route. */
    TileKernel compile(Signature signature, ClassFinder classes) {
        KernelLowering.Result plain = lower(signature, classes, LOOPS);
        List<TileKernel.Routed> routes = new ArrayList<>();
        Map<String, String> lacking = new TreeMap<>();
        for (Route route : ROUTES) {
            List<Target> own =
                    targets.stream().filter(target -> route.isFor(target.id())).toList();
            KernelLowering.Result source =
                    plain.asksRoute() && !route.equals(LOOPS) ? lower(signature, classes, route) : plain;
            Optional<String> objection =
                    own.isEmpty() ? Optional.of("was compiled without its target") : route.objection(source.kernel());
            if (objection.isPresent()) {
                lacking.put(route.name(), objection.get());
            } else {
                String stage = route.stem().toLowerCase(Locale.ROOT);
                KernelIr expanded = passes.run(stage, TilePasses.expansion(route), source.kernel());
                LoweredKernel code = new KernelCompiler(passes, own)
                        .compileAlone(
                                stage,
                                source.withKernel(expanded),
                                TileUse.readAhead(source.kernel().body()));
                routes.add(new TileKernel.Routed(route.name(), route.stem(), code));
            }
        }
        return new TileKernel(outline(plain), routes, lacking);
    }

    private KernelLowering.Result lower(Signature signature, ClassFinder classes, Route route) {
        KernelLowering.Result source = KernelLowering.lowerTiles(
                signature, classes, helper -> passes.run("helper", Optimiser.SIMPLIFY, helper), route.name());
        return source.withKernel(passes.run("tiles", TilePasses.SHARED, source.kernel()));
    }

    /** For a device that calls the method, where one item stands for each group. */
    private static LoweredKernel outline(KernelLowering.Result source) {
        KernelIr tiles = source.kernel();
        KernelIr kernel =
                Expansion.inGroupsOf(1, 0, tiles, tiles.body()).calledBy(KernelAbi.of(tiles.body(), List.of(), false));
        return new LoweredKernel(
                KernelSummary.of(kernel, kernel, Optional.empty()).trusting(TileUse.readAhead(tiles.body())),
                source.dependencies(),
                OptionalInt.empty(),
                new LoweredKernel.Version(kernel, Map.of()),
                List.of());
    }
}
