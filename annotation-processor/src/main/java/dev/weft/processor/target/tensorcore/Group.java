package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.tile.Emitter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The threads of a group and what they share. The consumers come first, and the producers, if any, after them. */
final class Group {
    static final int PRODUCERS = Warps.IN_A_WARPGROUP * Warps.LANES;

    /** With two warpgroups of consumers, they share the 168 that each of the three starts with. */
    private static final int PRODUCERS_REGISTERS = 72;

    private static final int CONSUMERS_REGISTERS = 216;

    final Ptx ptx;
    final Warps warps;
    final Expr thread = Builtin.LOCAL_ON_AXIS.on(0);
    final Expr lane = Emitter.and(thread, Warps.LANES - 1);
    final Expr warp;

    /** Its address, which is also that of all the rest. */
    final Expr scratch;

    private final Emitter code;
    private final Pair pair;
    private final Map<Variable, Ring> rings = new LinkedHashMap<>();

    /** Emits the kernel's start. */
    Group(Ptx ptx, Warps warps, SharedMemory plan, Pair pair) {
        this.pair = pair;
        this.ptx = ptx;
        this.warps = warps;
        code = ptx.code();
        // The shuffle shows the assembler that a warp's lanes agree.
        warp = ptx.value(
                "warp", Type.INT, "shfl.sync.idx.b32 $0, $1, 0, 31, 0xffffffff", Emitter.quotient(thread, Warps.LANES));
        Memory memory = Memory.of("tiles", Memory.Space.LOCAL, Primitive.BYTE, Exprs.ofLong(plan.bytes()));
        memory.declareAt(code.origin());
        scratch = code.let(
                "tiles", Emitter.and(ptx.startOf(memory).plus(SwizzledTile.ALIGNMENT - 1), -SwizzledTile.ALIGNMENT));
        int slots = plan.scratchBytes();
        int barriers = slots + plan.ringBytes();
        for (SharedMemory.Site site : plan.sites()) {
            rings.put(site.tile(), new Ring(ptx, pair, site, scratch.plus(slots), scratch.plus(barriers)));
            slots += site.stages() * site.slotBytes();
            barriers += site.stages() * Ring.BARRIER_BYTES;
        }
    }

    int consumers() {
        return warps.count() * Warps.LANES;
    }

    /** Empty unless the producers load the tile. */
    Optional<Ring> ring(Variable tile) {
        return Optional.ofNullable(rings.get(tile));
    }

    List<Ring> rings() {
        return List.copyOf(rings.values());
    }

    void consumersBarrier() {
        ptx.run("bar.sync 1, " + consumers());
    }

    /** Readies the rings, and sends each warp to its part. */
    void divide(Runnable producers, Runnable consumers) {
        if (rings.isEmpty()) {
            consumers.run();
            return;
        }
        code.when(thread.is(Op.EQUAL, 0), () -> {
            rings.values().forEach(ring -> ring.initialise(ptx.isHopper() ? 1 : PRODUCERS, warps.count()));
            ptx.publish();
        });
        pair.meet();
        rings.values().forEach(Ring::start);
        boolean movesRegisters = ptx.isHopper() && warps.count() > Warps.IN_A_WARPGROUP;
        code.split(warp.is(Op.GREATER_OR_EQUAL, warps.count()), produces -> {
            if (movesRegisters) {
                ptx.run(
                        produces
                                ? "setmaxnreg.dec.sync.aligned.u32 " + PRODUCERS_REGISTERS
                                : "setmaxnreg.inc.sync.aligned.u32 " + CONSUMERS_REGISTERS);
            }
            if (produces) {
                producers.run();
            } else {
                rings.values().forEach(ring -> ring.freeFirstStages(lane));
                consumers.run();
            }
        });
    }
}
