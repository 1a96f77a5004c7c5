package dev.weft.processor.tile;

import dev.weft.processor.ir.KernelIr;
import java.util.Optional;

/** Plain loops, for every target. */
public final class LoopsRoute implements Route {
    @Override
    public String name() {
        return "LOOPS";
    }

    @Override
    public String stem() {
        return "Loops";
    }

    @Override
    public boolean isFor(String target) {
        return true;
    }

    @Override
    public Optional<String> objection(KernelIr kernel) {
        return Optional.empty();
    }

    @Override
    public KernelIr expand(KernelIr kernel) {
        return new SlicedExpansion(kernel).inSubGroupsOf(0);
    }
}
