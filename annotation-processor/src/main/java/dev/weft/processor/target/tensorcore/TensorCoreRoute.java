package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.target.InlinePtx;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.Expansion;
import dev.weft.processor.tile.Route;
import java.util.List;
import java.util.Optional;

/** The two generations of instructions. */
public enum TensorCoreRoute implements Route {
    MMA_SYNC("MmaSync", InlinePtx.AMPERE),
    WGMMA("Wgmma", InlinePtx.HOPPER);

    private final String stem;
    private final int capability;

    TensorCoreRoute(String stem, int capability) {
        this.stem = stem;
        this.capability = capability;
    }

    @Override
    public String stem() {
        return stem;
    }

    @Override
    public boolean isFor(String target) {
        return target.equals("ptx");
    }

    @Override
    public Optional<String> objection(KernelIr kernel) {
        return Route.needsNarrowProducts(kernel).or(() -> {
            if (Warps.of(kernel.body(), this == WGMMA).isEmpty()) {
                return Optional.of(
                        this == WGMMA
                                ? "has a product whose rows are no multiple of 64, or a tile too large for the registers"
                                : "has a tile too large for the registers");
            }
            int bytes = SharedMemory.of(kernel.body(), this == WGMMA).bytes();
            return bytes > SharedMemory.MOST_BYTES
                    ? Optional.of("needs " + bytes + " bytes of local memory there")
                    : Optional.empty();
        });
    }

    @Override
    public KernelIr expand(KernelIr kernel) {
        List<Stmt> body = kernel.body();
        Warps warps = Warps.of(body, this == WGMMA).orElseThrow();
        Emitter code = new Emitter(kernel.origin());
        SharedMemory plan = SharedMemory.of(body, this == WGMMA);
        List<Stmt> expanded = code.capture(() -> {
            Ptx ptx = new Ptx(code, capability);
            Pair pair = new Pair(ptx, body, plan.repeated());
            List<Stmt> work = Bands.apply(body, code, pair);
            Group group = new Group(ptx, warps, plan, pair);
            Consumers consumers = this == WGMMA ? new Wgmma(kernel, group) : new MmaSync(kernel, group);
            group.divide(() -> new Producers(kernel, group).run(work), () -> consumers.expand(DeferFaults.apply(work)));
        });
        int threads = warps.count() * Warps.LANES + (plan.sites().isEmpty() ? 0 : Group.PRODUCERS);
        return Expansion.inGroupsOf(threads, 0, kernel, expanded);
    }
}
