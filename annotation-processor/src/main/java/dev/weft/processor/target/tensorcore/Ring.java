package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.tile.Emitter;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The stages through which one load's tiles pass. Each has a barrier that says that it is full, and one that says that it
 * is free. Both sides go through the stages in the same order, each with its own place.
 */
final class Ring {
    static final int BARRIER_BYTES = 2 * Long.BYTES;

    final SharedMemory.Site site;

    /** Whether it is filled together with its partner's, so that a stage is free once both groups have read it. */
    final Expr isShared;

    private final Ptx ptx;
    private final Pair pair;
    private final Emitter code;
    private final Expr slots;
    private final Expr barriers;
    private final Variable stage = Variable.mutable("stage", Type.INT);

    /** Flips with each round. */
    private final Variable parity = Variable.mutable("parity", Type.INT);

    Ring(Ptx ptx, Pair pair, SharedMemory.Site site, Expr slots, Expr barriers) {
        this.pair = pair;
        isShared = pair.shares(site.tile());
        this.ptx = ptx;
        this.site = site;
        this.slots = slots;
        this.barriers = barriers;
        code = ptx.code();
    }

    /** For one thread to do, before any other uses them. */
    void initialise(int fillers, int ownReaders) {
        Expr readers = Exprs.select(isShared, Exprs.ofInt(2 * ownReaders), Exprs.ofInt(ownReaders));
        for (int each = 0; each < site.stages(); each++) {
            ptx.run("mbarrier.init.shared.b64 [$0], " + fillers, full(Exprs.ofInt(each)));
            ptx.run("mbarrier.init.shared.b64 [$0], $1", free(Exprs.ofInt(each)), readers);
        }
    }

    void start() {
        code.assign(stage, Exprs.ofInt(0));
        code.assign(parity, Exprs.ofInt(0));
    }

    /** How many loads later a tile is sure to have been used. */
    private int lag() {
        return site.isOverlapped() ? 2 : 1;
    }

    /** The first loads free the last stages, as if those had held tiles. This frees the others. */
    void freeFirstStages(Expr lane) {
        IntStream.range(0, site.stages() - lag()).forEach(each -> release(Exprs.ofInt(each), lane));
    }

    private void release(Expr which, Expr lane) {
        code.choose(
                isShared,
                () -> code.when(lane.is(Op.LESS, 2), () -> pair.arrive(free(which), lane)),
                () -> code.when(lane.is(Op.EQUAL, 0), () -> arrive(free(which))));
    }

    /** For the filler, at its end. The group must not leave while its partner may still free one of its stages. */
    void drain() {
        code.when(
                isShared,
                () -> code.loop(site.stages() - lag(), Stmt.Hint.ROLLED, _ -> {
                    awaitFree();
                    advance();
                }));
    }

    /** Whether this group makes the copy that both need. They take turns. */
    Expr hasTurn() {
        return Exprs.binary(Op.EQUAL, Emitter.and(stage(), 1), pair.rank);
    }

    /** A reader's load: frees an earlier tile, waits for the next, and gives its address. */
    Expr take(Expr lane) {
        Expr used = stage().plus(Exprs.select(
                stage().is(Op.LESS, lag()), Exprs.ofInt(site.stages() - lag()), Exprs.ofInt(-lag())));
        ptx.warpBarrier();
        release(used, lane);
        await(full(), false);
        Expr address = code.let("tile", slot());
        advance();
        return address;
    }

    void awaitFree() {
        await(free(stage()), true);
    }

    Expr slot() {
        return slots.plus(stage().times(site.slotBytes()));
    }

    Expr full() {
        return full(stage());
    }

    void arrive(Expr barrier) {
        ptx.run("mbarrier.arrive.shared.b64 _, [$0]", barrier);
    }

    void advance() {
        Expr wraps = code.let("wraps", stage().is(Op.EQUAL, site.stages() - 1));
        code.assign(stage, Exprs.select(wraps, Exprs.ofInt(0), stage().plus(1)));
        code.assign(parity, Exprs.binary(Op.XOR, parity.read(), Exprs.select(wraps, Exprs.ofInt(1), Exprs.ofInt(0))));
    }

    private Expr stage() {
        return site.stages() == 1 ? Exprs.ofInt(0) : stage.read();
    }

    private Expr full(Expr which) {
        return barriers.plus(which.times(BARRIER_BYTES));
    }

    private Expr free(Expr which) {
        return full(which).plus(Long.BYTES);
    }

    /** Hopper's test sleeps by itself. */
    private void await(Expr barrier, boolean hasTime) {
        Expr address = code.let("barrier", barrier);
        Label passed = new Label("passed");
        List<Stmt> attempt = code.capture(() -> {
            String test = ptx.isHopper() ? "try_wait" : "test_wait";
            Expr isOver = ptx.value(
                    "over",
                    Type.BOOLEAN,
                    "mbarrier." + test + ".parity.shared.b64 $0, [$1], $2",
                    address,
                    parity.read());
            code.when(isOver, () -> code.emit(new Stmt.Exit(code.origin(), passed)));
            if (hasTime && !ptx.isHopper()) {
                ptx.run("nanosleep.u32 32");
            }
        });
        code.emit(new Stmt.Loop(code.origin(), passed, Exprs.TRUE, attempt, Stmt.Hint.ROLLED, true));
    }
}
